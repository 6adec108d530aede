package io.latchwork.checker.runtime;

import io.latchwork.checker.program.ValueType;
import io.latchwork.checker.step.Fact;
import io.latchwork.checker.step.Variable;

/** The monitor that every object has. */
public final class Monitors {
    /** Marks the objects that checked code knows threads as, on whose monitors the real {@code join} waits. */
    public interface OfThread {
        ThreadFacts latchworkFacts();

        void interrupt();
    }

    private Monitors() {}

    public static WaitSet of(Object object) {
        Strand strand = Strand.current();
        if (object instanceof OfThread) {
            strand.require(Fact.of(Fact.Kind.THREAD_MONITORS));
        }
        Shadow shadow = Heap.shadow(strand, object);
        if (shadow.monitor instanceof WaitSet monitor) {
            return monitor;
        }
        Cell owner = Cell.modelling(object, "monitor", ValueType.REFERENCE, Variable.Role.ORDINARY, shadow.origin);
        WaitSet monitor = new WaitSet(new Mutex(owner, false), false, shadow.origin);
        shadow.monitor = monitor;
        return monitor;
    }

    /** Whether anybody uses the monitor of a thread. If not, joining and ending need not. */
    public static boolean ofThreadsMatter() {
        return Strand.current().knows(Fact.of(Fact.Kind.THREAD_MONITORS));
    }
}
