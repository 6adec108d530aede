package io.latchwork.checker.search;

import io.latchwork.checker.memory.Event;
import io.latchwork.checker.schedule.Ending;
import io.latchwork.checker.schedule.Execution;
import io.latchwork.checker.schedule.Move;
import io.latchwork.checker.schedule.Options;
import io.latchwork.checker.schedule.Request;
import io.latchwork.checker.schedule.Strand;
import io.latchwork.checker.schedule.Values;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Every schedule that switches away from a thread that could go on at most so many times, as in CHESS (Musuvathi and
 * Qadeer, PLDI 2007). Volatile accesses take effect in schedule order; weaker ones see whatever RC11 allows.
 *
 * <p>Putting off reads only for races would be unsound here, since the execution that shows a race may lie beyond the
 * bound. So this tries every switch, and drops a schedule that has built a graph that an earlier one built as cheaply.
 */
final class BoundedSearch extends Search<BoundedSearch.Fork> {
    /** All the moves at one point. Those from {@code firstCostly} on are preemptions. */
    static final class Fork implements Search.Decision {
        private final List<Move> moves;
        private final int firstCostly;
        private int taken;

        Fork(List<Move> moves, int firstCostly) {
            this.moves = moves;
            this.firstCostly = firstCostly;
        }

        @Override
        public boolean advance() {
            return ++taken < moves.size();
        }
    }

    private final int bound;
    private final VisitedGraphs visited = new VisitedGraphs();

    /** For each thread, a hash of its moves so far: what each read, or followed, and how. */
    private final long[] histories = new long[Execution.MAX_THREADS];

    private long modificationOrders;
    private int preemptionsLeft;

    BoundedSearch(int bound) {
        this.bound = bound;
        reset();
    }

    @Override
    void reset() {
        preemptionsLeft = bound;
        modificationOrders = 0;
        for (int thread = 0; thread < histories.length; thread++) {
            histories[thread] = thread;
        }
    }

    @Override
    public @Nullable Move next(Execution execution) {
        if (depth == path.size() && !extendPath(execution)) {
            return null;
        }
        Fork fork = path.get(depth++);
        if (fork.taken >= fork.firstCostly) {
            preemptionsLeft--;
        }
        Move move = fork.moves.get(fork.taken);
        Strand strand = move.thread() < execution.strands().size() ? execution.strands().get(move.thread()) : null;
        if (strand != null && !strand.hasEnded()) {
            // An option's number depends on the schedule if it names a write, which added() hashes instead.
            Request request = strand.request();
            int how = request.kind() == Request.Kind.CHOICE ? move.option() : Options.isFluke(request, move.option()) ? 1 : 0;
            extendHistory(strand, Values.mix(move.signature(), how));
        }
        return move;
    }

    @Override
    public void added(Strand strand, Event event) {
        Event source = event.source();
        if (source != null) {
            extendHistory(strand, name(source));
        } else if (event.writes()) {
            // Counts each pair of writes once, whichever was made first. Updates are placed by what they read.
            for (Event other : strand.request().cell().writes()) {
                if (other != event && other.source() == null) {
                    boolean earlier = other.position() < event.position();
                    modificationOrders += Values.mix(name(earlier ? other : event), name(earlier ? event : other));
                }
            }
        } else if (event.index() == 1 && strand.id() != 0) {
            extendHistory(strand, strand.lineage());
        }
    }

    private boolean extendPath(Execution execution) {
        Strand last = lastToMove(execution);
        List<Move> moves = new ArrayList<>();
        if (last != null) {
            addMoves(last, moves);
        }
        boolean couldGoOn = last != null && !moves.isEmpty() && !last.request().isBlocked() && !isSpinning(last);
        if (!visited.add(fingerprint(execution, couldGoOn ? last : null), preemptionsLeft)) {
            throw execution.end(new Ending.Redundant());
        }
        int firstCostly = couldGoOn ? moves.size() : Integer.MAX_VALUE;
        if (last == null || !couldGoOn || (preemptionsLeft > 0 && last.request().isPreemptible())) {
            for (Strand strand : execution.strands()) {
                if (strand != last && !strand.hasEnded()) {
                    addMoves(strand, moves);
                }
            }
        }
        if (!moves.isEmpty() && execution.isStuck()) {
            return false; // only flukes and stale values are left, and they rescue nobody
        }
        return !moves.isEmpty() && path.add(new Fork(moves, firstCostly));
    }

    private static void addMoves(Strand strand, List<Move> moves) {
        Request request = strand.request();
        if (!isSpinning(strand) || request.iteration().hasNews() || !request.iteration().isErasable()) {
            for (int option : Options.inScheduleOrder(strand)) {
                moves.add(Move.of(strand, option));
            }
        }
    }

    private static boolean isSpinning(Strand strand) {
        return strand.request().kind() == Request.Kind.SPIN;
    }

    private long fingerprint(Execution execution, @Nullable Strand running) {
        long hash = Values.mix(modificationOrders, running == null ? -1 : running.id());
        for (Strand strand : execution.strands()) {
            boolean abandoned = !strand.hasEnded() && isSpinning(strand) && strand.request().iteration().wasStale();
            hash = Values.mix(hash, histories[strand.id()] + (abandoned ? 1 : 0));
        }
        return hash;
    }

    private void extendHistory(Strand strand, long step) {
        histories[strand.id()] = Values.mix(histories[strand.id()], step);
    }

    private static long name(Event write) {
        return ((long) write.thread() << Integer.SIZE) + write.index();
    }
}
