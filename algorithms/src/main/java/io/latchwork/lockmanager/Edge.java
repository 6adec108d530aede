package io.latchwork.lockmanager;

import io.latchwork.LockMode;
import io.latchwork.LockWait;
import io.latchwork.internal.OwnKey;
import java.util.ArrayList;
import java.util.List;

/**
 * An edge of the graph of waits, valid while its partition is locked.
 *
 * @param hard true if the blocker holds a conflicting mode; false if it is only ahead in the queue, which can change
 */
record Edge(Hold waiter, LockMode mode, Hold blocker, boolean hard) {
    static List<LockWait> describe(List<Edge> edges) {
        List<LockWait> waits = new ArrayList<>();
        for (Edge edge : edges) {
            Object key = edge.waiter.key();
            LockMode mode = edge.mode;
            if (key instanceof OwnKey own) {
                key = own.subject();
                if (key instanceof Departure departure) {
                    key = departure.key;
                    mode = departure.askedAbout;
                }
            }
            waits.add(new LockWait(edge.waiter.locker().name, key, mode, edge.blocker.locker().name, edge.hard));
        }
        return waits;
    }
}
