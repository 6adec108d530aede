package io.latchwork.lockmanager;

import static io.latchwork.LockMode.ACCESS_EXCLUSIVE;
import static io.latchwork.LockMode.ACCESS_SHARE;
import static io.latchwork.LockMode.ROW_EXCLUSIVE;
import static io.latchwork.LockMode.SHARE;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.LockMode;
import io.latchwork.LockWait;
import io.latchwork.internal.Modes;
import io.latchwork.lockmanager.PlainQueues.Lock;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Random requests, releases and checks, on the table's entries and on {@link PlainQueues} side by side. */
class QueueRulesTest {
    private static final List<LockMode> MODES = List.of(LockMode.values());

    private Tangle tangle;
    private PlainQueues plain;

    @Test
    void queuesFollowTheRulesAndAProbeMeetsJustTheCyclesThatExist() {
        for (int seed = 0; seed < 40; seed++) {
            play(new Random(seed), 3 + seed % 6, 1 + seed % 3, MODES, false);
        }
    }

    @Test
    void aSearchReordersIfThatHelpsAndMakesNoNewCycle() {
        List<LockMode> mostlyReads = List.of(ACCESS_SHARE, ACCESS_SHARE, ROW_EXCLUSIVE, SHARE, ACCESS_EXCLUSIVE);
        for (int seed = 0; seed < 40; seed++) {
            play(new Random(seed), 10, 2 + seed % 3, mostlyReads, true);
        }
    }

    private void play(Random random, int backends, int keys, List<LockMode> modes, boolean searches) {
        tangle = new Tangle();
        plain = new PlainQueues();
        List<Locker> lockers =
                Stream.generate(tangle::newLocker).limit(backends).toList();
        for (int step = 0; step < 60; step++) {
            Locker locker = lockers.get(random.nextInt(backends));
            Lock lock = new Lock(locker, random.nextInt(keys), modes.get(random.nextInt(modes.size())));
            Lock wanted = plain.wantedBy(locker);
            boolean backsOff = random.nextInt(5) == 0;
            if (wanted == null && (backsOff || plain.held.contains(lock))) {
                plain.held.stream()
                        .filter(own -> own.locker() == locker)
                        .findFirst()
                        .ifPresent(own -> {
                            tangle.release(locker, own.key(), own.mode());
                            plain.remove(own);
                        });
            } else if (wanted == null) {
                tangle.request(locker, lock.key(), lock.mode());
                plain.request(lock);
            } else if (backsOff) {
                tangle.withdraw(locker);
                plain.remove(wanted);
            } else if (searches) {
                search(wanted);
            } else {
                probe(wanted);
            }
            for (int key = 0; key < keys; key++) {
                compare(key);
            }
        }
    }

    private void compare(int key) {
        List<Lock> held = plain.held.stream().filter(lock -> lock.key() == key).toList();
        List<Lock> queue =
                plain.waiting.stream().filter(lock -> lock.key() == key).toList();
        SharedLock lock = tangle.lockOf(key);
        assertEquals(held.isEmpty(), lock == null);
        if (lock == null) {
            return;
        }
        assertEquals(queue, locksOf(lock.queue()));
        Set<Lock> listed = new HashSet<>();
        Set<Hold> holders = new HashSet<>();
        for (Hold hold = lock.oldest(); hold != null; hold = hold.newer) {
            assertTrue(hold.modes == 0 ? hold.waiting : holders.add(hold), "an unused or repeated hold");
            for (LockMode mode : Modes.list(hold.modes)) {
                listed.add(new Lock(hold.locker(), key, mode));
            }
        }
        assertEquals(Set.copyOf(held), listed);
        for (Hold hold = lock.firstHolder(); hold != null; hold = hold.nextHolder) {
            assertTrue(holders.remove(hold), "it is listed as a holder");
        }
        assertEquals(Set.of(), holders);
    }

    private void probe(Lock wanted) {
        Set<Locker> onCycles = plain.onCycles(false);
        assertEquals(onCycles.contains(wanted.locker()), tangle.probe(wanted.locker()));

        Set<Locker> holders = plain.blockers(wanted, true);
        boolean sawEveryWayOn = plain.held.stream()
                .filter(own ->
                        own.key() == wanted.key() && own.locker().waiting != null && !holders.contains(own.locker()))
                .noneMatch(own -> plain.waiting.stream()
                        .anyMatch(other ->
                                other.key() == own.key() && other.mode().conflictsWith(own.mode())));
        assertTrue(!onCycles.isEmpty() || !sawEveryWayOn || tangle.isNotedAsClear(wanted.key()), "no note was left");

        List<LockWait> blockers = wanted.locker().waiting.blockers();
        assertEquals(
                plain.blockers(wanted, false).stream()
                        .map(blocker -> blocker.name + holders.contains(blocker))
                        .sorted()
                        .toList(),
                blockers.stream()
                        .map(wait -> wait.blocker() + wait.held())
                        .sorted()
                        .toList());
    }

    private void search(Lock wanted) {
        Set<Locker> onCycles = plain.onCycles(false);
        Set<Locker> onHardCycles = plain.onCycles(true);
        DeadlockSearch search = new DeadlockSearch(wanted.locker());
        List<Edge> cycle = search.findDeadlock();
        if (!cycle.isEmpty()) {
            assertFalse(onHardCycles.isEmpty(), "another order would have done");
            Locker next = wanted.locker();
            for (Edge edge : cycle) {
                assertSame(next, edge.waiter().locker());
                assertTrue(edge.hard() || !onHardCycles.contains(wanted.locker()));
                assertTrue(plain.blockers(plain.wantedBy(next), edge.hard())
                        .contains(edge.blocker().locker()));
                next = edge.blocker().locker();
            }
            assertSame(wanted.locker(), next);
            return;
        }
        assertEquals(onCycles.contains(wanted.locker()), !search.newQueues().isEmpty());
        search.newQueues().forEach((lock, order) -> {
            assertEquals(Set.copyOf(lock.queue()), Set.copyOf(order));
            plain.waiting.removeAll(locksOf(order));
            plain.waiting.addAll(locksOf(order));
            lock.reorder(order);
            lock.grantWaiters(null);
        });
        assertFalse(plain.onCycles(false).contains(wanted.locker()), "its cycle is still there");
        assertTrue(onCycles.containsAll(plain.onCycles(false)), "a new cycle");
        plain.grantWaiters();
    }

    private static List<Lock> locksOf(List<Request> queue) {
        return queue.stream()
                .map(request -> new Lock(request.locker, request.lock.hash, request.mode))
                .toList();
    }
}
