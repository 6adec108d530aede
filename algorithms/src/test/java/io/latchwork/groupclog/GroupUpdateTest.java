package io.latchwork.groupclog;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.internal.Parker;
import io.latchwork.lwlock.LWLock;
import io.latchwork.testing.Background;
import io.latchwork.testing.Background.Action;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;

class GroupUpdateTest {
    private final LWLock lock = new LWLock();
    private final GroupUpdate<Action, Exception> group = new GroupUpdate<>(lock, Action::run);
    private long count;

    private Background<Boolean> waiting(Action request) {
        return Background.run(() -> group.update(request)).asleep();
    }

    @Test
    void theFirstToWaitAppliesTheWholeGroup() throws Exception {
        List<Thread> appliers = new ArrayList<>();
        List<Background<?>> members = new ArrayList<>();
        lock.lockShared();
        for (int i = 0; i < 5; i++) {
            members.add(waiting(() -> appliers.add(Thread.currentThread())));
        }
        lock.unlockShared();
        for (Background<?> member : members) {
            member.result();
        }
        assertEquals(5, appliers.size());
        assertEquals(Set.of(members.get(0).thread()), Set.copyOf(appliers));
        assertEquals(4, group.statistics().followers());
    }

    @Test
    @SuppressWarnings("deprecation") // JDK 17 has no threadId
    void aCallerDoesNotSleepWhileItHasSpinsLeft() throws Exception {
        GroupUpdate<Action, Exception> tireless =
                new GroupUpdate<>(lock, Action::run, Parker.system(), Integer.MAX_VALUE);
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        lock.lockExclusive();
        Background<?> caller = Background.run(() -> tireless.update(() -> count++));
        try {
            // Processor time is the only sign that it has tried the lock.
            while (!caller.isDone() && threads.getThreadCpuTime(caller.thread().getId()) < 30_000_000) {
                assertNotEquals(Thread.State.WAITING, caller.thread().getState());
                LockSupport.parkNanos(1_000_000);
            }
        } finally {
            lock.unlockExclusive();
        }
        caller.result();
        assertEquals(1, count);
    }

    @Test
    void aRequestThatThrowsFailsOnlyItsCaller() throws Exception {
        IOException checked = new IOException();
        Error error = new StackOverflowError();
        Action throwsChecked = () -> {
            throw checked;
        };
        assertSame(checked, assertThrows(IOException.class, () -> group.update(throwsChecked)));
        lock.lockExclusive();
        Background<?> leader = waiting(throwsChecked);
        Background<?> sound = waiting(() -> count++);
        Background<?> newest = waiting(() -> {
            throw error;
        });
        lock.unlockExclusive();
        assertSame(checked, leader.thrown());
        assertSame(error, newest.thrown());
        sound.result();
        assertEquals(1, count);
        assertTrue(lock.tryLockExclusive());
    }

    @Test
    void anInterruptEndsNoWaitAndIsKept() throws Exception {
        lock.lockExclusive();
        List<Background<Boolean>> members = List.of(waiting(() -> count++), waiting(() -> count++));
        for (Background<?> member : members) {
            member.thread().interrupt();
            assertFalse(member.asleep().isDone());
        }
        lock.unlockExclusive();
        assertTrue(members.get(0).result() && members.get(1).result());
        assertEquals(2, count);
    }

    @Test
    void manyThreadsFormGroupsAndLoseNothing() throws Exception {
        Background.together(Thread::new, 32, thread -> {
            for (int i = 0; i < 2000; i++) {
                group.update(() -> {
                    if (++count % 64 == 0) {
                        LockSupport.parkNanos(1000);
                    }
                });
            }
        });
        assertEquals(64_000, count);
        assertTrue(group.statistics().followers() > 0);
    }

    @Test
    void aLeaderReturnsAfterOneApplication() throws Exception {
        CompletableFuture<String> outcome = new CompletableFuture<>();
        lock.lockExclusive();
        Background.run(() -> {
                    group.update(() -> {
                        if (++count > 1) {
                            outcome.complete("applied again");
                            new Semaphore(0).acquire(); // or it would spin for ever
                        }
                    });
                    outcome.complete("returned");
                })
                .asleep();
        lock.unlockExclusive();
        assertEquals("returned", Background.call(outcome::get).result());
    }
}
