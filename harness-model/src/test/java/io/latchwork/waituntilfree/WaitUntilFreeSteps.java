package io.latchwork.waituntilfree;

import static io.latchwork.lwlock.LWLockSteps.EXCLUSIVE;
import static io.latchwork.lwlock.LWLockSteps.QUEUE_LOCKED;
import static io.latchwork.lwlock.LWLockSteps.STATE;

import io.latchwork.conformance.Access;
import io.latchwork.conformance.Mapping;
import io.latchwork.conformance.Observation;
import java.util.Set;
import java.util.function.Consumer;

/** Reads as steps the accesses to the failure, to the scenario's position, and to as much of the lock as is specified. */
public final class WaitUntilFreeSteps {
    private static final String FAILURE = "WaitUntilFree.failure";
    private static final String DURABLE = "Flushers.durable";

    public static final Mapping MAPPING = new Mapping(
            "waituntilfree",
            "WaitUntilFree",
            3,
            Set.of(STATE, FAILURE, DURABLE),
            "ask wake refuse lookOnceMore leave start work fail",
            arguments -> arguments.get(1).equals("fails-for-good") ? "failureIsFinal" : "not failureIsFinal",
            () -> WaitUntilFreeSteps::read);

    private WaitUntilFreeSteps() {}

    private static void read(Access access, Consumer<Observation> out) {
        if (access.thread() == 0) {
            return;
        }
        if (access.field().equals(FAILURE)) {
            out.accept(access.is(access.writes() ? "record" : "askAnew readFailure")
                    .leaving("everFailed", access.after() != 0));
        } else if (access.field().equals(DURABLE)) {
            out.accept(access.is(access.writes() ? "publish" : "test").leaving("durable", access.after()));
        } else if (access.sets(EXCLUSIVE)) {
            out.accept(access.is("lock"));
        } else if (access.clears(EXCLUSIVE)) {
            out.accept(access.is("release"));
        } else if (access.sets(QUEUE_LOCKED)) {
            out.accept(access.is("watch giveUp"));
        }
    }
}
