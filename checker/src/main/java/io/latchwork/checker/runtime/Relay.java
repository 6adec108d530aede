package io.latchwork.checker.runtime;

import io.latchwork.checker.step.Interpreter;
import io.latchwork.checker.step.Move;
import io.latchwork.checker.step.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Passes the baton from thread to thread along the moves of one run, and back to the search when they are used up. */
final class Relay {
    private final Baton.Track track;
    private final Baton search;
    private final IntFunction<Carrier> carriers;
    private final List<Runnable> threads = new ArrayList<>();
    private List<Move> moves = List.of();
    private int made;

    /** The moves that a thread has made after the given ones were used up, in the hope that the search agrees. */
    private final List<Move> ahead = new ArrayList<>();

    private @Nullable Move last;
    private boolean over;
    private @Nullable Step departure;

    Relay(Baton.Track track, Baton search, IntFunction<Carrier> carriers) {
        this.track = track;
        this.search = search;
        this.carriers = carriers;
    }

    void addThread(Runnable thread) {
        threads.add(thread);
    }

    int movesMade() {
        return made + ahead.size();
    }

    /** The move that the thread with the baton is to make. */
    Move move() {
        return Objects.requireNonNull(last);
    }

    boolean isOver() {
        return over || track.closed;
    }

    boolean hasMovesLeft() {
        return made < moves.size();
    }

    /** Whether the moves made so far are the first of these, and some are left. */
    boolean canGoOnWith(List<Move> wanted) {
        if (over || made == 0 || movesMade() >= wanted.size() || !isSameMove(wanted.get(made - 1))) {
            return false;
        }
        for (int i = 0; i < ahead.size(); i++) {
            if (!ahead.get(i).hasSameEffectAs(wanted.get(made + i))) {
                return false;
            }
        }
        return true;
    }

    Move moveAhead(Move guess) {
        ahead.add(guess);
        return guess;
    }

    /** For the search: has the rest of the moves made, and returns how a thread departed from its steps, if one did. */
    @Nullable
    Step run(List<Move> wanted) {
        moves = wanted;
        made = movesMade();
        ahead.clear();
        passOn(null);
        if (search.await() == null) {
            throw new Interpreter.Closed();
        }
        search.clear();
        return departure;
    }

    /** Gives the baton to whoever moves next, and returns whether that is the caller itself. */
    boolean passOn(@Nullable Runnable caller) {
        if (!hasMovesLeft()) {
            search.pass(this);
            return false;
        }
        last = moves.get(made++);
        Runnable next = threads.get(last.thread());
        if (next != caller) {
            carriers.apply(last.thread()).baton.pass(next);
        }
        return next == caller;
    }

    /** Ends the run from within, and returns what the calling thread must throw at once. */
    Error end(@Nullable Step how) {
        if (!over) {
            over = true;
            departure = how;
            search.pass(this);
        }
        return new Abort();
    }

    void abandon() {
        over = true;
    }

    @SuppressWarnings("ReferenceEquality") // an equal move may have followed other moves
    private boolean isSameMove(Move move) {
        return move == last;
    }
}
