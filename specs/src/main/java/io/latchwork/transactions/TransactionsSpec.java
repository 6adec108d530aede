package io.latchwork.transactions;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.NullMarked;

/** What may be said of an xid, given what is in the log and what has been said of it before. */
@NullMarked
public final class TransactionsSpec {
    private final List<Long> log = new ArrayList<>();
    private final Map<Long, String> outcomes = new HashMap<>();
    private int durable;

    /** Appends a commit record, and returns the position of its end. */
    public int append(long xid) {
        log.add(xid);
        return log.size();
    }

    public void flushed(long position) {
        durable = (int) position;
    }

    /** Throws unless the commit log may now hold this status. */
    public void recorded(long xid, String status) {
        if (status.equals("COMMITTED") && !log.subList(0, durable).contains(xid)) {
            throw new AssertionError("DurableFirst: xid " + xid + " is committed before its record is durable");
        }
        if (status.equals("ABORTED") && log.contains(xid)) {
            throw new AssertionError("UnknownStaysOpen: xid " + xid + " is aborted although it has a record");
        }
    }

    /** Throws unless somebody may now be told this: IN_PROGRESS, COMMITTED, ABORTED or UNKNOWN. */
    public void told(long xid, String answer) {
        recorded(xid, answer);
        String earlier = outcomes.get(xid);
        if (earlier != null && !answer.equals(earlier.equals("UNKNOWN") ? "IN_PROGRESS" : earlier)) {
            throw new AssertionError("OneStory: xid " + xid + " was " + earlier + " and now is " + answer);
        }
        if (!answer.equals("IN_PROGRESS")) {
            outcomes.put(xid, answer);
        }
    }
}
