package io.latchwork.checker.search;

import io.latchwork.checker.memory.Event;
import io.latchwork.checker.schedule.Cell;
import io.latchwork.checker.schedule.Ending;
import io.latchwork.checker.schedule.Execution;
import io.latchwork.checker.schedule.Iteration;
import io.latchwork.checker.schedule.Move;
import io.latchwork.checker.schedule.Options;
import io.latchwork.checker.schedule.Request;
import io.latchwork.checker.schedule.Strand;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Partial-order reduction over execution graphs. Threads run in one fixed order and the search branches only on what
 * tells graphs apart: where a store goes in modification order, and which write a read sees.
 *
 * <p>A read can also see a write that is not in the graph yet. For that it is <em>put off</em>: its thread sleeps, and
 * may then read only newer writes, so no graph is built twice. This is tried only when needed: when another thread
 * turns out to be about to write there without depending on the read (a race, in the sense of dynamic partial-order
 * reduction), or when it cannot take the newest write, as when it may wait for ever.
 *
 * <p>That misses nothing. Take a graph in which the read sees a later write, and in it the first later write to that
 * location. What leads up to that write does not involve the read, so it can also follow the read's seeing the newest
 * write there is, which is always consistent. Some execution below this decision therefore reaches the request that
 * makes the write, and finds the race.
 */
final class ExhaustiveSearch extends Search<ExhaustiveSearch.Turn> {
    /** One thread's options at one point, and after them the option of putting it off. */
    static final class Turn implements Search.Decision {
        private final Move first;
        private final int[] options;
        private final boolean[] straightforward;
        private int taken;
        private boolean worthPuttingOff;

        // As in the present execution.
        private @Nullable Request request;
        private @Nullable Event event;

        Turn(Strand strand, int[] options) {
            this.first = Move.of(strand, options[0]);
            this.options = options;
            this.straightforward = new boolean[options.length];
            this.worthPuttingOff = true;
            for (int i = 0; i < options.length; i++) {
                straightforward[i] = Options.isStraightforward(strand.request(), options[i]);
                worthPuttingOff &= !straightforward[i];
            }
        }

        @Override
        public boolean advance() {
            return ++taken < options.length + (worthPuttingOff ? 1 : 0);
        }
    }

    /** For each thread, the stamp up to which it has had its chance to read. */
    private final int[] offered = new int[Execution.MAX_THREADS];

    ExhaustiveSearch() {
        reset();
    }

    @Override
    public Search<?> restarted() {
        return new ExhaustiveSearch();
    }

    @Override
    void reset() {
        Arrays.fill(offered, Options.ALL_WRITES);
    }

    @Override
    public @Nullable Move next(Execution execution) {
        Strand last = lastToMove(execution);
        if (last != null && !isRetracing()) {
            findRacesWithEarlierReads(last);
            if (depth > 0 && isSpinning(last) && isNeedless(last.request().iteration())) {
                throw execution.end(new Ending.Redundant());
            }
        }
        while (depth < path.size() || extendPath(execution, last)) {
            Turn turn = path.get(depth++);
            int thread = turn.first.thread();
            turn.event = null;
            if (turn.taken < turn.options.length) {
                offered[thread] = Options.ALL_WRITES;
                return turn.taken == 0
                        ? turn.first
                        : new Move(thread, turn.options[turn.taken], turn.first.signature());
            }
            offered[thread] = execution.eventCount();
        }
        return null;
    }

    @Override
    public void added(Strand strand, Event event) {
        if (event.source() != null) {
            Turn turn = path.get(depth - 1);
            turn.request = strand.request();
            turn.event = event;
        }
    }

    /**
     * A turn of a loop that was fruitless through a fluke or a stale value cannot go on for ever, and the other
     * options of its last read show all that the other threads can do meanwhile.
     */
    private boolean isNeedless(Iteration fruitless) {
        Turn turn = path.get(depth - 1);
        return turn.event != null && !turn.straightforward[turn.taken] && fruitless.isSettledBy(turn.event);
    }

    /** Stays with the running thread if it can, and leaves the main thread till last: hand-offs are dear. */
    private boolean extendPath(Execution execution, @Nullable Strand last) {
        List<Strand> strands = execution.strands();
        if (last != null && tryTurn(last, strands)) {
            return true;
        }
        for (int i = 1; i <= strands.size(); i++) {
            Strand strand = strands.get(i % strands.size());
            if (strand != last && !strand.hasEnded() && tryTurn(strand, strands)) {
                return true;
            }
        }
        return false;
    }

    private boolean tryTurn(Strand strand, List<Strand> strands) {
        Request request = strand.request();
        if (isSpinning(strand) && request.iteration().isErasable()) {
            return false;
        }
        int[] options = Options.of(strand, offered[strand.id()]);
        if (options.length == 0) {
            return false;
        }
        Turn turn = new Turn(strand, options);
        for (Strand other : strands) {
            if (other != strand
                    && isAboutToAccess(other)
                    && request.reads(other.request().cell())) {
                turn.worthPuttingOff |=
                        mayBeFirstToWriteAfter(other, strand.execution().eventCount());
            }
        }
        path.add(turn);
        return true;
    }

    private void findRacesWithEarlierReads(Strand writer) {
        if (!isAboutToAccess(writer)) {
            return;
        }
        Cell cell = writer.request().cell();
        for (int i = depth - 1; i >= 0; i--) {
            Turn turn = path.get(i);
            Event read = turn.event;
            if (read != null && !turn.worthPuttingOff && turn.request != null && turn.request.reads(cell)) {
                turn.worthPuttingOff =
                        !writer.history().dependsOn(read) && mayBeFirstToWriteAfter(writer, read.stamp() - 1);
            }
        }
    }

    private static boolean isAboutToAccess(Strand strand) {
        return !strand.hasEnded()
                && (strand.request().kind() == Request.Kind.ACCESS
                        || strand.request().kind() == Request.Kind.STORE);
    }

    /** An update that is to be the first write after the stamp needs a write from before it that is still free. */
    private boolean mayBeFirstToWriteAfter(Strand writer, int stamp) {
        Request request = writer.request();
        if (request.kind() == Request.Kind.STORE) {
            return true;
        }
        List<Event> writes = request.cell().writes();
        int oldest = request.cell().oldestVisible(writer.history());
        for (Event base : writes.subList(oldest, writes.size())) {
            Event taker = base.updatedBy();
            if (base.stamp() <= stamp
                    && base.stamp() > offered[writer.id()]
                    && (taker == null || taker.stamp() > stamp)
                    && request.writesOn(base.value())) {
                return true;
            }
        }
        return false;
    }
}
