package io.latchwork.checker.step;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs the scenario's Java, to find the steps that are not in the cache yet. */
public interface Interpreter extends AutoCloseable {
    /** The most that one execution may have. */
    int MAX_MOVES = 20_000;

    /**
     * A search stays with the running thread, and has it read the latest values first, for up to so many moves. Then
     * the others get their turn, so that a thread which runs until it is told to stop is told.
     */
    int TIME_SLICE = 48;

    /** The usual jump of the clock: about two years, and so past any deadline that is meant to be reached. */
    long LONG_JUMP = 1L << 56;

    /** Begins the reason for giving up on an execution that is too long. */
    String ENDLESS = "an execution did not end within ";

    /** Thrown in a search whose interpreter has been closed. */
    final class Closed extends RuntimeException {
        private static final long serialVersionUID = 1;

        public Closed() {
            super("the search was stopped", null, false, false);
        }
    }

    /** Forgets every step and variable, and returns the empty cache that it fills from now on. */
    StepCache newCache();

    /**
     * Makes the moves, and adds each step that the threads take to the cache. If its last run made the first of these
     * very moves, it goes on from there; otherwise it starts the scenario again.
     *
     * @return null, or a last step that ended the run where the cache has another, such as {@link Operation#DEPART}
     */
    @Nullable
    Step run(List<Move> moves);

    /** Makes the next {@link #run} start the scenario again in any case. */
    void abandonRun();

    /** Makes the next run that starts the scenario run every class initializer again, too. */
    void forgetInitializers();

    /** Ends its threads. Any thread may call this. */
    @Override
    void close();
}
