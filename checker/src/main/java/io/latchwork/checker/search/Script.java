package io.latchwork.checker.search;

import io.latchwork.checker.execution.Ending;
import io.latchwork.checker.execution.Execution;
import io.latchwork.checker.execution.Options;
import io.latchwork.checker.execution.Standstill;
import io.latchwork.checker.execution.ThreadState;
import io.latchwork.checker.step.Operation;
import io.latchwork.checker.step.Step;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A recorded schedule. Following one takes nothing on trust, since the code or the file may have changed. */
public record Script(List<Line> lines) {
    /** The thread takes this one of its {@link Options}, if its request has this {@link Step#signature}. */
    public record Line(int thread, int option, int signature) {}

    public Script {
        lines = List.copyOf(lines);
    }

    static Script of(Execution execution) {
        return new Script(execution.moves().stream()
                .map(move -> new Line(move.thread(), move.option(), move.step().signature()))
                .toList());
    }

    /** Makes the moves in an execution that has made none, and returns how it ends. */
    public Ending follow(Execution execution) {
        for (Line line : lines) {
            Ending departure = departureFrom(execution, line.thread, line.option, line.signature);
            if (departure != null) {
                return departure;
            }
            execution.move(line.thread, line.option);
        }
        Ending ending = execution.stop() != null ? execution.stop() : Standstill.spinningTogether(execution);
        return ending != null ? ending : Standstill.conclude(execution);
    }

    /** Null if the thread can take the option now. */
    static @Nullable Ending departureFrom(Execution execution, int id, int option, int signature) {
        if (execution.stop() != null) {
            return execution.stop();
        }
        String when = "after " + execution.moves().size() + " steps, ";
        if (id >= execution.threads().size()) {
            return new Ending.Diverged(when + "a thread was not started");
        }
        ThreadState thread = execution.thread(id);
        if (thread.hasEnded() || thread.next().signature() != signature) {
            return new Ending.Diverged(
                    when + thread.startedAs() + " " + thread.next().describe());
        }
        if (option == Options.TIMEOUT && thread.canTimeOut()) {
            return null;
        }
        if (thread.next().operation == Operation.PICK_CASE && option >= 0 && option < thread.next().operand) {
            return null; // there can be too many to list for each
        }
        for (int possible : execution.options().of(thread, Options.ALL_WRITES)) {
            if (possible == option) {
                return null;
            }
        }
        return new Ending.Diverged(when + thread.startedAs() + " can no longer see the value that it saw");
    }
}
