package io.latchwork.checker.jdk;

import io.latchwork.checker.memory.Mode;
import io.latchwork.checker.program.ValueType;
import io.latchwork.checker.runtime.Cell;
import io.latchwork.checker.runtime.Strand;
import io.latchwork.checker.step.Operation;

/** Stands in for as much of {@link java.util.concurrent.ForkJoinTask} as {@code CompletableFuture} needs: its tag. */
public class ModelForkJoinTask {
    private final Cell tag;

    @SuppressWarnings("this-escape")
    public ModelForkJoinTask() {
        tag = Strand.current().newCell(this, "tag", ValueType.SHORT, (short) 0);
    }

    public final boolean compareAndSetForkJoinTaskTag(short expected, short update) {
        return Strand.current().perform(Operation.COMPARE_AND_SET, tag, Mode.VOLATILE, expected, update) == expected;
    }
}
