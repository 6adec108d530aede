package io.latchwork.checker.schedule;

import io.latchwork.checker.memory.Location;
import java.util.List;

/** How an execution ended. */
public sealed interface Ending {
    /** The scenario returned this, and no thread is left but daemons. */
    record Passed(String outcome) implements Ending {}

    /** Whatever could still happen here is covered by other executions. */
    record Redundant() implements Ending {}

    /** Something was learned that changes what the events are, so the search must start again. */
    record Restart() implements Ending {}

    /** The checker cannot follow the code any further. */
    record GaveUp(String reason) implements Ending {}

    /** A thread did not make the request that it made at this point before. */
    record Diverged(String detail) implements Ending {}

    /** An ending that is a bug in the checked code. */
    sealed interface Failure extends Ending {}

    /** An exception ended the thread. */
    record Thrown(Strand strand, Throwable exception, String description) implements Failure {}

    /** The thread's last access races with an earlier one. */
    record Raced(Strand strand, Cell cell, Location.Race earlier) implements Failure {}

    /** These threads wait or spin for ever. */
    record Stuck(List<Strand> strands) implements Failure {}
}
