package io.latchwork.groupcommit;

import static io.latchwork.lwlock.LWLockSteps.SIGNAL;

import io.latchwork.conformance.Access;
import io.latchwork.conformance.Mapping;
import io.latchwork.conformance.Observation;
import java.util.Set;
import java.util.function.Consumer;

/** Reads each hold of GroupCommit's mutex as one step, which must leave the same values as the hold does. */
public final class GroupCommitSteps implements Mapping.Reader {
    private static final String MUTEX = "Object.monitor";
    private static final String DURABLE = "GroupCommit.durable";
    private static final String REQUESTED = "GroupCommit.requested";
    private static final String FAILURE = "GroupCommit.failure";
    private static final String LEADER = "GroupCommit.leader";
    private static final String DELAYED = "GroupCommit.delayedLeader";
    private static final String OVERDUE = "GroupCommit.overdue";
    private static final String FOLLOWERS = "GroupCommit.platformFollowers";
    private static final String POSITION = "Node.position";
    private static final String HOLDS = "returnAtOnce lead depose follow followAndEndTheDelay look giveUp "
            + "skipTheDelay delay beStruck start findItselfDeposed publish";

    public static final Mapping MAPPING = new Mapping(
            "groupcommit",
            "GroupCommit",
            4,
            Set.of(MUTEX, SIGNAL, DURABLE, REQUESTED, FAILURE, LEADER, DELAYED, OVERDUE, FOLLOWERS, POSITION),
            "wake callTheFlusher flush failToFlush goOn",
            arguments -> Mapping.virtualThreadsOf(arguments.get(0)),
            GroupCommitSteps::new);

    private int holder;
    private long durable;
    private long requested;
    private long followers;
    private int leader;
    private boolean failure;
    private boolean delayed;
    private boolean overdue;

    @Override
    public void read(Access access, Consumer<Observation> out) {
        if (access.thread() == 0 || !access.writes()) {
            return;
        }
        if (access.field().equals(SIGNAL)) {
            out.accept(
                    access.after() != 0
                            ? access.is("signal").with(access.maker())
                            : access.isNoStep().leaving("signalled", false));
        } else if (access.field().equals(POSITION)) {
            out.accept(access.isNoStep().leaving("position", access.after()));
        } else if (access.field().equals(MUTEX)) {
            holder = access.after() == 0 ? 0 : access.thread();
            out.accept(holder == 0 ? endOfHold(access) : access.is(HOLDS));
        } else if (access.thread() == holder) {
            note(access);
        } else {
            out.accept(access.is("")); // no step writes these without the mutex
        }
    }

    private void note(Access write) {
        switch (write.field()) {
            case DURABLE -> durable = write.after();
            case REQUESTED -> requested = write.after();
            case FOLLOWERS -> followers = write.after();
            case FAILURE -> failure = write.after() != 0;
            case DELAYED -> delayed = write.after() != 0;
            case OVERDUE -> overdue = write.after() != 0;
            default -> leader = write.after() == 0 ? 0 : write.thread();
        }
    }

    private Observation endOfHold(Access access) {
        return access.isNoStep()
                .leaving("durable", durable)
                .leaving("requested", requested)
                .leaving("failure", failure)
                .leaving("leader", leader)
                .leaving("delayed", delayed)
                .leaving("overdue", overdue)
                .leaving("count t: follows(t) and not virtual[t]", followers);
    }
}
