package io.latchwork.groupclog;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.NullMarked;

/** A commit log is a map from xid to status, with no pages, no cache and no groups. A change returns if it was legal. */
@NullMarked
public final class CommitLogSpec {
    private static final String IN_PROGRESS = "IN_PROGRESS";
    private static final String SUB_COMMITTED = "SUB_COMMITTED";
    private static final String COMMITTED = "COMMITTED";

    private final Map<Integer, String> statuses = new HashMap<>();
    private final Map<Integer, String> checkpointed = new HashMap<>();
    private int horizon;

    public String status(int xid) {
        return xid < horizon ? "truncated" : statuses.getOrDefault(xid, IN_PROGRESS);
    }

    public boolean didCommit(int xid) {
        return status(xid).equals(COMMITTED);
    }

    /** Sets all of them, or none. */
    public boolean set(List<Integer> xids, String status) {
        if (!xids.stream().allMatch(xid -> xid >= horizon && mayBecome(status(xid), status))) {
            return false;
        }
        xids.forEach(xid -> statuses.put(xid, status));
        return true;
    }

    public boolean commit(int xid) {
        return set(List.of(xid), COMMITTED);
    }

    public boolean abort(int xid) {
        return set(List.of(xid), "ABORTED");
    }

    public boolean commitTree(int xid, int subxid, int otherSubxid) {
        return set(List.of(xid, subxid, otherSubxid), COMMITTED);
    }

    public void checkpoint() {
        checkpointed.putAll(statuses);
    }

    public void truncateBefore(int xid) {
        horizon = Math.max(horizon, xid);
    }

    /** Takes over what a restart found, and returns whether it lies between the last checkpoint and the crash. */
    public boolean foundAfterCrash(int xid, String found) {
        String latest = status(xid);
        statuses.put(xid, found);
        return xid < horizon
                ? found.equals(latest)
                : mayBecome(checkpointed.getOrDefault(xid, IN_PROGRESS), found) && mayBecome(found, latest);
    }

    private static boolean mayBecome(String from, String to) {
        return from.equals(to) || from.equals(IN_PROGRESS) || (from.equals(SUB_COMMITTED) && !to.equals(IN_PROGRESS));
    }
}
