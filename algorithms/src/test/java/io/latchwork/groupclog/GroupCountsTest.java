package io.latchwork.groupclog;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.latchwork.internal.Parker;
import io.latchwork.lwlock.LWLock;
import io.latchwork.lwlock.ParkedLocks;
import io.latchwork.testing.Background;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

class GroupCountsTest {
    private final List<Long> groupsAtEachHandOver = new CopyOnWriteArrayList<>();
    private final LWLock lock = ParkedLocks.of(LWLock.Policy.BARGING, new NotingParker());
    private final GroupUpdate<Runnable, RuntimeException> group = new GroupUpdate<>(lock, Runnable::run);

    /** Only the lock keeps two leaders from losing each other's counts. */
    @Test
    void aGroupIsCountedBeforeTheLockIsHandedOn() throws Exception {
        lock.lockExclusive();
        Background<?> leader = Background.waiting(() -> group.update(() -> {}));
        Background<?> follower = Background.waiting(() -> group.update(() -> {}));
        Background<?> next = Background.waiting(lock::lockExclusive);
        lock.unlockExclusive();
        for (Background<?> call : List.of(leader, follower, next)) {
            call.result();
        }
        assertEquals(List.of(0L, 1L), groupsAtEachHandOver);
    }

    private final class NotingParker implements Parker {
        @Override
        public void unpark(Thread thread) {
            groupsAtEachHandOver.add(group.statistics().groups());
            Parker.system().unpark(thread);
        }

        @Override
        public void park(Object blocker) {
            Parker.system().park(blocker);
        }

        @Override
        public void parkNanos(Object blocker, long nanos) {
            Parker.system().parkNanos(blocker, nanos);
        }

        @Override
        public long nanoTime() {
            return Parker.system().nanoTime();
        }
    }
}
