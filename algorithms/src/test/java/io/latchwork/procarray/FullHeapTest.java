package io.latchwork.procarray;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.groupclog.GroupUpdate;
import io.latchwork.lwlock.LWLock;
import io.latchwork.procarray.ProcArray.Member;
import io.latchwork.testing.Background;
import io.latchwork.testing.Fault;
import io.latchwork.testing.Rewritten;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

class FullHeapTest {
    @Test
    void anEndThatCannotJoinAGroupTakesTheLockItself() throws Exception {
        LWLock arrayLock = new LWLock();
        ProcArray array = new ProcArray(
                1,
                1,
                Layout.DENSE,
                List.of(arrayLock, new LWLock()).iterator()::next,
                (lock, action) -> new GroupUpdate<>(new LWLock(), member -> {
                    throw new OutOfMemoryError("injected");
                }));
        Member member = array.connect();
        long xid = member.xid();
        arrayLock.lockShared();
        Background<?> end = Background.waiting(member::end);
        assertTrue(array.isRunning(xid));
        arrayLock.unlockShared();
        end.result();
        assertTrue(arrayLock.tryLockExclusive());
        arrayLock.unlockExclusive();
        assertFalse(array.isRunning(xid));
    }

    @Test
    @ExtendWith(Rewritten.class)
    void aSnapshotThatFailsCanBeRepeatedAndCountsOnce() throws Exception {
        Fault.ONE_ALLOCATION.atEachPoint(victim -> {
            ProcArray array = new ProcArray(2, 1);
            Member member = array.connect();
            member.abortSubxidsFrom(member.newSubxid());
            victim.run(member::snapshot);
            assertEquals("1:3:1", member.snapshot().toString());
            assertEquals(1, array.statistics().snapshotsBuilt());
        });
    }
}
