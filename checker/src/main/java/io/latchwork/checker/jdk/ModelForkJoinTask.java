package io.latchwork.checker.jdk;

import io.latchwork.checker.memory.Mode;
import io.latchwork.checker.program.ValueType;
import io.latchwork.checker.schedule.Cell;
import io.latchwork.checker.schedule.Request;
import io.latchwork.checker.schedule.Rule;
import io.latchwork.checker.schedule.Strand;

/** Stands in for as much of {@link java.util.concurrent.ForkJoinTask} as {@code CompletableFuture} needs: its tag. */
public class ModelForkJoinTask {
    private final Cell tag;

    @SuppressWarnings("this-escape")
    public ModelForkJoinTask() {
        tag = Cell.modelling(this, "tag", ValueType.SHORT, (short) 0);
    }

    public final boolean compareAndSetForkJoinTaskTag(short expected, short update) {
        Rule swap = seen -> ValueType.toLong(seen) == expected ? (Object) update : Rule.Answer.READ_ONLY;
        return ValueType.toLong(Strand.current().perform(Request.access("claim", tag, Mode.VOLATILE, swap))) == expected;
    }
}
