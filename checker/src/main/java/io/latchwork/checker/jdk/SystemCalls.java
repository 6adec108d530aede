package io.latchwork.checker.jdk;

import io.latchwork.checker.runtime.ForeignCalls;
import io.latchwork.checker.runtime.Hooks;
import io.latchwork.checker.runtime.Strand;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.TimeUnit;

/** Whatever would make an execution depend on the machine. */
public final class SystemCalls {
    private static final int PROCESSORS = 2;
    private static final long MEMORY = 1L << 30;
    private static final String COLLECTOR = "garbage collector";
    private static final PrintStream NOWHERE =
            new PrintStream(OutputStream.nullOutputStream(), false, StandardCharsets.UTF_8);

    private SystemCalls() {}

    /** Nothing is ever collected. That would mislead a scenario which asks for it and then looks at a weak reference. */
    @Replaces("java.lang.System.gc")
    public static void collect() {
        Hooks.askFor(COLLECTOR);
    }

    @Replaces("java.lang.Runtime.gc")
    public static void collect(Runtime runtime) {
        collect();
    }

    public static void refuseIfCollectorMatters() {
        if (Hooks.isAskedFor(COLLECTOR)) {
            Hooks.unsupported("System.gc() together with a weak reference or a cleaner");
        }
    }

    @Replaces({"java.lang.Runtime.maxMemory", "java.lang.Runtime.totalMemory", "java.lang.Runtime.freeMemory"})
    public static long memory(Runtime runtime) {
        return MEMORY;
    }

    @Replaces("java.util.concurrent.TimeUnit.sleep")
    public static void sleep(TimeUnit unit, long timeout) throws InterruptedException {
        if (timeout > 0) {
            ModelThread.sleepNanos(unit.toNanos(timeout));
        }
    }

    @Replaces("java.util.concurrent.TimeUnit.timedWait")
    public static void timedWait(TimeUnit unit, Object monitor, long timeout) throws InterruptedException {
        if (timeout > 0) {
            ObjectCalls.await(monitor, unit.toMillis(timeout), (int) (unit.toNanos(timeout) % 1_000_000));
        }
    }

    @Replaces("java.util.concurrent.TimeUnit.timedJoin")
    public static void timedJoin(TimeUnit unit, Object thread, long timeout) throws InterruptedException {
        if (timeout > 0) {
            ((ModelThread) thread).awaitEnd(unit.toNanos(timeout));
        }
    }

    @Replaces("java.lang.System.arraycopy")
    public static void arraycopy(Object from, int fromIndex, Object to, int toIndex, int length) {
        ForeignCalls.copyArray(from, fromIndex, to, toIndex, length);
    }

    @Replaces("java.lang.Runtime.availableProcessors")
    public static int availableProcessors(Runtime runtime) {
        return PROCESSORS;
    }

    /** A scenario's output is dropped, but for a replay. */
    public static PrintStream console(PrintStream real) {
        return Strand.current().showsOutput() ? real : NOWHERE;
    }
}
