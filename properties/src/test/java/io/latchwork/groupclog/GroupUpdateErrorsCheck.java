package io.latchwork.groupclog;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.latchwork.internal.Parker;
import io.latchwork.lwlock.LWLock;
import io.latchwork.lwlock.LWLockOperations;
import io.latchwork.properties.Errors;
import io.latchwork.testing.Background;
import io.latchwork.testing.Rewritten;
import io.latchwork.testing.Victim;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(Rewritten.class)
class GroupUpdateErrorsCheck {
    /** Stops a thread that is about to queue for the lock, so that it has followers when an error strikes it there. */
    private record BeforeQueueing(Background.Action action) implements Parker {
        @Override
        public boolean needsCarrier(Thread thread) {
            try {
                action.run();
            } catch (Exception e) {
                throw new AssertionError(e);
            }
            return false;
        }

        @Override
        public void park(Object blocker) {
            LockSupport.park(blocker);
        }

        @Override
        public void parkNanos(Object blocker, long nanos) {
            LockSupport.parkNanos(blocker, nanos);
        }

        @Override
        public void unpark(Thread thread) {
            LockSupport.unpark(thread);
        }

        @Override
        public long nanoTime() {
            return System.nanoTime();
        }
    }

    private final List<String> applied = new ArrayList<>();
    private final List<Background<?>> others = new ArrayList<>();
    private GroupUpdate<String, RuntimeException> group;

    @Test
    void anErrorStrandsNoMemberOfAGroup() throws Exception {
        Errors.strikeEverywhere(List.of(this::updatesAlone, this::follows, this::leads));
    }

    private void updatesAlone(Victim victim) throws Exception {
        reset(new LWLock());
        victim.start(() -> group.update("victim"));
        victim.join();
        startOther();
        assertAppliedOnce(victim);
    }

    private void follows(Victim victim) throws Exception {
        LWLock lock = new LWLock();
        reset(lock);
        lock.lockExclusive();
        startOther();
        victim.start(() -> group.update("victim"));
        startOther();
        lock.unlockExclusive();
        assertAppliedOnce(victim);
    }

    private void leads(Victim victim) throws Exception {
        CompletableFuture<Void> queueingOrStruck = new CompletableFuture<>();
        LWLock lock = LWLockOperations.lock(new BeforeQueueing(() -> {
            if (Thread.currentThread() == victim.thread()) {
                startOther();
                startOther();
                queueingOrStruck.complete(null);
            }
        }));
        reset(lock);
        lock.lockExclusive();
        victim.start(() -> {
            try {
                group.update("victim");
            } finally {
                queueingOrStruck.complete(null);
            }
        });
        queueingOrStruck.join();
        Victim.awaitRest(victim.thread());
        lock.unlockExclusive();
        assertAppliedOnce(victim);
    }

    private void reset(LWLock lock) {
        applied.clear();
        others.clear();
        group = new GroupUpdate<>(lock, applied::add);
    }

    private void startOther() {
        Background<?> other = Background.run(() -> group.update("other"));
        Victim.awaitRest(other.thread());
        others.add(other);
    }

    private void assertAppliedOnce(Victim victim) throws Exception {
        boolean returned = victim.join() == null;
        for (Background<?> other : others) {
            other.result();
        }
        assertEquals(returned ? 1 : 0, Collections.frequency(applied, "victim"), "AppliedOnce");
        assertEquals(others.size(), Collections.frequency(applied, "other"), "AppliedOnce");
    }
}
