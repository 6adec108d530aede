package io.latchwork.checker.search;

import static io.latchwork.checker.schedule.Values.mix;

import io.latchwork.checker.memory.Event;
import io.latchwork.checker.schedule.Move;
import io.latchwork.checker.schedule.Options;
import io.latchwork.checker.schedule.Request;
import io.latchwork.checker.schedule.Strand;

/** A hash of an execution graph that does not depend on the order in which it was built: a sum over its edges. */
record Fingerprint(long sum) {
    static final Fingerprint EMPTY = new Fingerprint(0);

    /** The graph once the thread has made the move. */
    Fingerprint after(Strand strand, Move move) {
        Request request = strand.request();
        long event = name(strand.id(), strand.history().nextIndex());
        long step = mix(mix(strand.lineage(), strand.id()), mix(strand.movesMade(), move.signature()));
        if (request.kind() == Request.Kind.ACCESS) {
            Event source = Options.base(request, move.option());
            return new Fingerprint(sum + mix(step, mix(name(source), Options.pathNumber(move.option()))));
        }
        if (request.kind() != Request.Kind.STORE) {
            return new Fingerprint(sum + mix(step, move.option()));
        }
        // Each pair of stores counts once, whichever was made first. Updates are placed by what they read.
        long order = 0;
        int base = Options.base(request, move.option()).position();
        for (Event other : request.cell().writes()) {
            if (other.source() == null) {
                order += other.position() <= base ? mix(name(other), event) : mix(event, name(other));
            }
        }
        return new Fingerprint(sum + mix(step, 0) + order);
    }

    /** The same graph, with a thread that will never move again. */
    Fingerprint abandon(Strand strand) {
        return new Fingerprint(sum + mix(strand.lineage(), -1));
    }

    long withRunning(int thread) {
        return mix(sum, thread);
    }

    private static long name(Event write) {
        return name(write.thread(), write.index());
    }

    private static long name(int thread, int index) {
        return mix(thread, index);
    }
}
