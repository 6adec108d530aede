package io.latchwork.checker.search;

import java.lang.invoke.ConstantBootstraps;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/**
 * A node of the exhaustive search's tree: one thread's options at one point, and after them the alternative of putting
 * the thread off. Workers share it, since any execution below it can show that last alternative to be needed.
 */
final class Decision {
    private static final VarHandle WORTH_PUTTING_OFF = ConstantBootstraps.fieldVarHandle(
            MethodHandles.lookup(), "worthPuttingOff", VarHandle.class, Decision.class, boolean.class);

    final int thread;
    final int signature;
    final int[] options;

    @SuppressWarnings("FieldCanBeFinal") // set through the handle
    private boolean worthPuttingOff;

    Decision(int thread, int signature, int[] options, boolean worthPuttingOff) {
        this.thread = thread;
        this.signature = signature;
        this.options = options;
        this.worthPuttingOff = worthPuttingOff;
    }

    /** The alternative that puts the thread off comes after its options. */
    int putOff() {
        return options.length;
    }

    int alternatives() {
        return options.length + (isWorthPuttingOff() ? 1 : 0);
    }

    /** A plain read: while several workers share the decision, a stale false only sends one on to the update below. */
    boolean isWorthPuttingOff() {
        return worthPuttingOff;
    }

    /** Returns whether this call was the first to say so. */
    boolean markWorthPuttingOff() {
        return !worthPuttingOff && WORTH_PUTTING_OFF.compareAndSet(this, false, true);
    }
}
