package io.latchwork.checker.linearizable;

import io.latchwork.checker.execution.Action;
import io.latchwork.checker.execution.Execution;
import io.latchwork.checker.step.Operation;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A call as it was made in one execution.
 *
 * @param thread its thread's number in the scenario
 * @param call an index into {@link Operations#calls}
 * @param end null if it has not returned
 */
record Invocation(
        int thread, int call, Action begin, @Nullable Action end) {
    /** In the order in which their beginnings were added to the execution. */
    static List<Invocation> allIn(Execution execution) {
        List<Invocation> all = new ArrayList<>(Declaration.MAX_CALLS);
        int[] latest = new int[execution.threads().size()];
        for (Action action : execution.actions()) {
            if (action.step.operation == Operation.RETURN) {
                Invocation open = all.get(latest[action.thread]);
                all.set(latest[action.thread], new Invocation(open.thread, open.call, open.begin, action));
            } else if (action.step.operation == Operation.CUE && action.step.detail instanceof Client.NextCall cue) {
                int call = (int) cue.replyIn(execution.pickedCase());
                if (call >= 0) {
                    latest[action.thread] = all.size();
                    all.add(new Invocation(cue.thread(), call, action, null));
                }
            }
        }
        return all;
    }

    boolean hasReturned() {
        return end != null;
    }

    Action returned() {
        return Objects.requireNonNull(end);
    }

    Value result() {
        return (Value) Objects.requireNonNull(returned().step.detail);
    }

    /** Such as {@code poll(): null}. */
    String describe(List<Call> calls) {
        return calls.get(call) + (outcome().isEmpty() ? "" : ": " + outcome());
    }

    String outcome() {
        return hasReturned() ? result().text() : "has not returned";
    }
}
