package io.latchwork.checker.search;

import io.latchwork.checker.schedule.Execution;
import io.latchwork.checker.schedule.Move;
import io.latchwork.checker.schedule.Options;
import io.latchwork.checker.schedule.Scheduler;
import io.latchwork.checker.schedule.Strand;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Follows a recorded schedule, and takes nothing on trust: the code or the file may have changed. */
public final class Script implements Scheduler {
    private final List<Move> moves;

    public Script(List<Move> moves) {
        this.moves = List.copyOf(moves);
    }

    @Override
    public @Nullable Move next(Execution execution) {
        int step = execution.moves().size();
        if (step == moves.size()) {
            return null;
        }
        Move move = moves.get(step);
        if (move.thread() < execution.strands().size()) {
            Strand strand = execution.strands().get(move.thread());
            if (!strand.hasEnded()
                    && strand.request().signature() == move.signature()
                    && Arrays.stream(Options.of(strand, Options.ALL_WRITES)).noneMatch(o -> o == move.option())) {
                throw execution.diverged(strand.control().name() + " can no longer see the value that it saw");
            }
        }
        return move;
    }
}
