package io.latchwork.procarray;

import io.latchwork.groupclog.GroupUpdateOperations;
import io.latchwork.internal.Parker;
import io.latchwork.lwlock.LWLock;
import io.latchwork.lwlock.LWLockOperations;
import io.latchwork.procarray.ProcArray.Member;
import io.latchwork.specs.Caller;
import io.latchwork.specs.NotGenerated;
import io.latchwork.specs.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Three members, each of which belongs to one thread. */
public class ProcArrayOperations {
    private final ProcArray array;
    private final Member[] members;

    public ProcArrayOperations() {
        this(Parker.system());
    }

    public ProcArrayOperations(Parker parker) {
        array = toy(Layout.DENSE, parker);
        members = new Member[] {array.connect(), array.connect(), array.connect()};
    }

    /** An array for three members, which does not spin. */
    public static ProcArray toy(Layout layout, Parker parker) {
        return array(3, layout, () -> LWLockOperations.lock(parker), 0, parker);
    }

    /** An array on these locks, whose ends spin so often before they join a group. */
    public static ProcArray array(int members, Layout layout, Supplier<LWLock> locks, int spins, Parker parker) {
        return new ProcArray(
                members, 1, layout, locks, (lock, action) -> GroupUpdateOperations.group(lock, action, spins, parker));
    }

    public long xid(@Caller int member) {
        return members[member].xid();
    }

    @NotGenerated("it takes two xids in two steps unless the member has one already")
    public long newSubxid(@Caller int member) {
        return members[member].newSubxid();
    }

    public List<Long> snapshot(@Caller int member) {
        Snapshot snapshot = members[member].snapshot();
        List<Long> finished = new ArrayList<>();
        for (long xid = 1; xid < snapshot.xmax(); xid++) {
            if (!snapshot.isRunning(xid)) {
                finished.add(xid);
            }
        }
        return finished;
    }

    public boolean isRunning(@Values(1) int xid) {
        return array.isRunning(xid);
    }

    public void end(@Caller int member) {
        members[member].end();
    }

    public void rejoin(@Caller int member) {
        members[member].close();
        members[member] = array.connect();
    }

    @NotGenerated("beside other calls it is only a lower bound")
    public long oldestNeededXid() {
        return array.oldestNeededXid();
    }
}
