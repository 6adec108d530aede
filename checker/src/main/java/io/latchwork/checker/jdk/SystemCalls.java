package io.latchwork.checker.jdk;

import io.latchwork.checker.runtime.ForeignCalls;
import io.latchwork.checker.runtime.Strand;
import io.latchwork.checker.runtime.VirtualTime;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.concurrent.TimeUnit;

/** The clock, and whatever else would make an execution depend on the machine. */
public final class SystemCalls {
    private static final int PROCESSORS = 2;
    private static final long EPOCH_MILLIS =
            Instant.ofEpochSecond(1_000_000_000).toEpochMilli();
    private static final PrintStream NOWHERE =
            new PrintStream(OutputStream.nullOutputStream(), false, StandardCharsets.UTF_8);

    private SystemCalls() {}

    @Replaces("java.lang.System.nanoTime")
    public static long nanoTime() {
        return VirtualTime.read();
    }

    @Replaces("java.lang.System.currentTimeMillis")
    public static long currentTimeMillis() {
        return EPOCH_MILLIS + TimeUnit.NANOSECONDS.toMillis(nanoTime());
    }

    @Replaces("java.time.Instant.now")
    public static Instant now() {
        return Instant.ofEpochMilli(EPOCH_MILLIS).plusNanos(nanoTime());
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
