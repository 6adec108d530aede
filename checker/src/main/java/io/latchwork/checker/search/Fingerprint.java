package io.latchwork.checker.search;

import static io.latchwork.checker.step.Bits.mix;

import io.latchwork.checker.execution.Options;
import io.latchwork.checker.execution.ThreadState;
import io.latchwork.checker.memory.Event;
import io.latchwork.checker.memory.Location;
import io.latchwork.checker.step.Step;

/** A hash of an execution graph that does not depend on the order in which it was built: a sum over its edges. */
record Fingerprint(long sum) {
    static final Fingerprint EMPTY = new Fingerprint(0);

    /** The graph once the thread has taken the option. */
    Fingerprint after(ThreadState thread, int option) {
        Step request = thread.next();
        long step = mix(mix(thread.lineage, thread.id), mix(thread.movesMade(), request.signature()));
        if (!request.isAccess()) {
            return new Fingerprint(sum + mix(step, option));
        }
        if (!request.isStore()) {
            long source = name(Options.base(request, option));
            return new Fingerprint(
                    sum + mix(step, mix(source, Options.way(option).name().hashCode())));
        }
        // Each pair of stores counts once, whichever was made first. Updates are placed by what they read.
        long event = mix(thread.id, thread.history.nextIndex());
        long order = 0;
        Location location = request.variable().location;
        for (int position = 0; position < location.writeCount(); position++) {
            Event other = location.write(position);
            if (other.source() == null) {
                order += position <= Options.position(option) ? mix(name(other), event) : mix(event, name(other));
            }
        }
        return new Fingerprint(sum + mix(step, 0) + order);
    }

    /** The same graph, with a thread that will never move again. */
    Fingerprint abandon(ThreadState thread) {
        return new Fingerprint(sum + mix(thread.lineage, -1));
    }

    long withRunning(int thread) {
        return mix(sum, thread);
    }

    private static long name(Event write) {
        return mix(write.thread(), write.index());
    }
}
