package io.latchwork.groupclog;

import static io.latchwork.lwlock.LWLockSteps.EXCLUSIVE;
import static io.latchwork.lwlock.LWLockSteps.SIGNAL;
import static io.latchwork.lwlock.LWLockSteps.STATE;

import io.latchwork.conformance.Access;
import io.latchwork.conformance.Mapping;
import io.latchwork.conformance.Observation;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Consumer;

/** Reads as steps GroupUpdate's updates of its lists, its signals, its exclusive holds and its calls of the action. */
public final class GroupUpdateSteps implements Mapping.Reader {
    private static final String NEWEST = "Group.newest";
    private static final String REQUEST = "Request.applied";
    private static final String ANY_REQUEST = "UpdatersWithoutCarrier.applied";

    public static final Mapping MAPPING = new Mapping(
            "groupclog",
            "GroupUpdate",
            0,
            Set.of(STATE, SIGNAL, NEWEST, REQUEST, ANY_REQUEST),
            "findItBusy leave",
            arguments -> Mapping.virtualThreadsOf(arguments.get(0)),
            GroupUpdateSteps::new);

    /** The lock's own waiters are signalled too, so the nodes that were pushed are noted. */
    private final Set<Long> pushed = new HashSet<>();

    @Override
    public void read(Access access, Consumer<Observation> out) {
        if (access.thread() == 0) {
            return;
        }
        if (access.field().equals(SIGNAL)) {
            if (pushed.contains(access.object()) && access.after() != 0) {
                out.accept(access.writes() ? access.is("signal").with(access.maker()) : access.is("wake"));
            }
        } else if (access.field().equals(STATE)) {
            if (access.sets(EXCLUSIVE) || access.clears(EXCLUSIVE)) {
                out.accept(access.is(
                        access.sets(EXCLUSIVE) ? "lockForOtherEnds lockAlone lock" : "unlock unlockAlone release"));
            }
        } else if (access.writes()) {
            out.accept(stepThatWrites(access));
        }
    }

    private Observation stepThatWrites(Access access) {
        if (!access.field().equals(NEWEST)) {
            Observation applies = access.is("applyAlone applyFor");
            return access.field().equals(REQUEST) ? applies.with(access.maker()) : applies;
        }
        if (access.after() == 0) {
            return access.is("detach beStruck");
        }
        pushed.add(access.after());
        return access.is("push").leaving("at == locking", access.before() == 0);
    }
}
