package io.latchwork.checker.runtime;

import io.latchwork.checker.memory.Mode;
import io.latchwork.checker.step.Bits;
import io.latchwork.checker.step.Operation;
import io.latchwork.checker.step.Step;
import io.latchwork.checker.step.Variable;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One thread's place in its tree of steps. It adds the steps that are new, and checks those that are known. */
final class Recorder {
    private final Run run;
    private final String thread;
    private Step last;
    private long reply;

    /** A hash of all the replies so far, and so of everything that the thread can know. */
    long history;

    Recorder(Run run, String thread, Step beginning, long history) {
        this.run = run;
        this.thread = thread;
        this.last = beginning;
        this.history = history;
    }

    /** Records the next step. A cell as {@code detail} is an interrupt flag. */
    Step record(
            Operation operation, Mode mode, @Nullable Cell cell, long expected, long operand, @Nullable Object detail) {
        Step step = last.after(reply);
        if (step == null) {
            Object stored = detail instanceof Cell flag ? run.cache().variable(flag) : detail;
            step = new Step(
                    operation, mode, cell == null ? null : run.cache().variable(cell), expected, operand, stored);
            run.cache().add(last, reply, step);
        } else if (step.operation != operation
                || step.mode != mode
                || step.expected != expected
                || step.operand != operand
                || (operation == Operation.FINISH && !Objects.equals(step.detail, detail))) {
            throw departure(operation == Operation.FINISH ? "had another outcome" : "did something else", step);
        }
        if (cell != null) {
            Variable variable = step.variable();
            if (variable.key != cell.key()
                    || (!cell.stepped && variable.location.write(0).value() != cell.latestBits())) {
                throw departure("found other objects or values", step);
            }
            run.memos().willUse(cell);
            cell.stepped = true;
        }
        if (run.trace() != null) {
            run.trace().note(step, cell, detail instanceof Cell flag ? flag : null);
        }
        last = step;
        replied(0);
        return step;
    }

    boolean isAtLeaf() {
        return last.after(reply) == null;
    }

    void replied(long value) {
        reply = value;
        history = Bits.mix(history, value);
    }

    private Error departure(String what, Step before) {
        return run.relay()
                .end(Step.last(
                        Operation.DEPART,
                        "after " + run.relay().movesMade() + " steps, " + thread + " " + what + " where it "
                                + before.describe().replaceFirst("^is ", "was ")));
    }
}
