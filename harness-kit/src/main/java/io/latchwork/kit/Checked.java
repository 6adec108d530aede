package io.latchwork.kit;

import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Where a JUnit or jqwik check says what it covered. One that passes without saying so is INCOMPLETE. */
public final class Checked {
    record Claim(Verdict verdict, String bounds) {}

    private static final AtomicReference<@Nullable Claim> CLAIM = new AtomicReference<>();
    private static final AtomicReference<@Nullable Trace> TRACE = new AtomicReference<>();

    private Checked() {}

    /** States the verdict that the running check earns if it now returns normally. */
    public static void within(Verdict verdict, String bounds) {
        if (!verdict.passed() || bounds.isBlank()) {
            throw new IllegalArgumentException("a pass needs a passing verdict and bounds: " + verdict + " " + bounds);
        }
        CLAIM.set(new Claim(verdict, bounds));
    }

    /** Gives the counter-example of the running check, which is about to throw, in a form that can be drawn. */
    public static void failedWith(Trace trace) {
        TRACE.set(trace);
    }

    static @Nullable Trace takeTrace() {
        return TRACE.getAndSet(null);
    }

    static @Nullable Claim take() {
        return CLAIM.getAndSet(null);
    }
}
