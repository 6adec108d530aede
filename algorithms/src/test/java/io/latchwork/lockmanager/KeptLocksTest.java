package io.latchwork.lockmanager;

import static io.latchwork.LockMode.EXCLUSIVE;
import static io.latchwork.LockMode.SHARE;
import static io.latchwork.testing.Refusals.assertRefused;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.LockMode;
import io.latchwork.internal.Waits;
import io.latchwork.testing.Fault;
import io.latchwork.testing.Rewritten;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** The holds that outlast a transaction are counted apart from those that do not. */
class KeptLocksTest {
    private static final List<LockMode> MODES = List.of(LockMode.values());

    private record Taken(long key, LockMode mode) {}

    private final Interludes others = new Interludes();
    private final LockManager<Long> locks =
            others.<Long>builder().fastPathSlots(4).build();
    private final Backend<Long> backend = locks.connect("own");
    private final Waits.Internals<Long> internals = Waits.internalsOf(backend);

    @Test
    void eachHoldIsGivenUpOnlyByACallOfItsKind() throws Exception {
        Random random = new Random(1);
        for (int keys : new int[] {1, 3, 60}) {
            List<Taken> kept = new ArrayList<>();
            List<Taken> unkept = new ArrayList<>();
            for (int step = 0; step < 400; step++) {
                // Keys that differ in both halves share hash codes.
                Taken lock = new Taken(
                        (long) (1 + random.nextInt(2)) << 32 | random.nextInt(keys), MODES.get(random.nextInt(8)));
                switch (random.nextInt(7)) {
                    case 0, 1 -> {
                        assertTrue(internals.keep(lock.key, lock.mode, 0));
                        kept.add(lock);
                    }
                    case 2, 3 -> {
                        assertTrue(internals.acquire(lock.key, lock.mode, 0));
                        unkept.add(lock);
                    }
                    case 4 ->
                        giveUp(kept.remove(lock), "does not keep", () -> internals.unlockKept(lock.key, lock.mode));
                    case 5 ->
                        giveUp(unkept.remove(lock), "does not hold", () -> internals.unlockUnkept(lock.key, lock.mode));
                    default -> {
                        if (random.nextInt(5) == 0) {
                            internals.unlockAllUnkept();
                            unkept.clear();
                        }
                        assertHolds(kept, unkept);
                    }
                }
            }
            internals.unlockAllUnkept();
            Collections.shuffle(kept, random);
            kept.forEach(lock -> internals.unlockKept(lock.key, lock.mode));
            others.assertNothingIsLeftIn(locks);
            assertHolds(List.of(), List.of());
        }
    }

    @Test
    void aLockThatWasRefusedIsNotKept() throws Exception {
        assertTrue(internals.acquire(2L, SHARE, 0));
        internals.unlockAllUnkept();
        assertEquals(List.of(), locks.status());
        locks.connect("other").lock(1L, EXCLUSIVE);
        assertFalse(internals.keep(1L, SHARE, 0));
        assertFalse(internals.acquire(1L, SHARE, 0));
        giveUp(false, "backend own does not keep SHARE on 1 across", () -> internals.unlockKept(1L, SHARE));
        giveUp(false, "of backend own does not hold SHARE on 1", () -> internals.unlockUnkept(1L, SHARE));
    }

    @Test
    @ExtendWith(Rewritten.class)
    void aLockThatCannotBeCountedAsKeptIsGivenBack() throws Exception {
        Fault.ONE_ALLOCATION.atEachPoint(victim -> {
            LockManager<Long> manager = new Interludes().<Long>builder().build();
            Waits.Internals<Long> struck = Waits.internalsOf(manager.connect("struck"));
            boolean failed = victim.run(() -> struck.keep(1L, SHARE, 0)) != null;
            assertEquals(failed ? 0 : 1, manager.status().size());
        });
    }

    private static void giveUp(boolean held, String refusal, Runnable unlock) {
        if (held) {
            unlock.run();
        } else {
            assertRefused(IllegalMonitorStateException.class, refusal, unlock::run);
        }
    }

    private void assertHolds(List<Taken> kept, List<Taken> unkept) {
        Set<Taken> expected = new HashSet<>(kept);
        expected.addAll(unkept);
        Set<Taken> listed = new HashSet<>();
        locks.status().forEach(row -> listed.add(new Taken(row.key(), row.mode())));
        assertEquals(expected, listed);
    }
}
