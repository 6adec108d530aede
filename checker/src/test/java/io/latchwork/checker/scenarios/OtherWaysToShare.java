package io.latchwork.checker.scenarios;

import static io.latchwork.checker.Verdict.FAILED;
import static io.latchwork.checker.Verdict.INCOMPLETE;

import io.latchwork.checker.Verdict;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.StringWriter;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.ref.WeakReference;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.Exchanger;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.IntStream;
import java.util.zip.CRC32;

/** Threads that share through reflection, Unsafe, buffers, streams and pools are checked like any others. */
final class OtherWaysToShare {
    @Expect(when = "field", verdict = FAILED, says = "data race")
    @Expect(when = "method", verdict = FAILED, says = "data race")
    @Expect(when = "handle", verdict = FAILED, says = "data race")
    @Expect(when = "element", verdict = FAILED, says = "data race")
    @Expect(when = "real method", verdict = FAILED, says = "data race")
    @Expect(
            when = "volatile",
            outcomes = {"1", "2"})
    @Expect(
            when = "real lock",
            outcomes = {"2"})
    public static class Reflectively extends Scenario {
        int plain;
        volatile int shared;
        final int[] slots = new int[1];
        final StringBuilder text = new StringBuilder();
        final Lock lock = new ReentrantLock();

        public Reflectively(String... variant) {
            super(variant);
        }

        @Override
        public Object call() throws Exception {
            inParallel(this::increment, this::increment);
            return plain + shared;
        }

        void bump() {
            plain++;
        }

        private void increment() throws Exception {
            Field field = Reflectively.class.getDeclaredField(is("volatile") ? "shared" : "plain");
            switch (variant) {
                case "method" -> Reflectively.class.getDeclaredMethod("bump").invoke(this);
                case "element" -> Array.set(slots, 0, 1);
                case "real method" ->
                    StringBuilder.class.getMethod("append", int.class).invoke(text, 1);
                case "real lock" -> {
                    Lock.class.getMethod("lock").invoke(lock);
                    bump();
                    Lock.class.getMethod("unlock").invoke(lock);
                }
                case "handle" -> {
                    try {
                        MethodHandles.lookup().unreflectSetter(field).invoke(this, 1);
                    } catch (Throwable e) {
                        throw new IllegalStateException(e);
                    }
                }
                default -> field.setInt(this, field.getInt(this) + 1);
            }
        }
    }

    @Expect(
            when = "apart",
            outcomes = {"1 2"})
    @Expect(when = "overlapping", verdict = FAILED, says = "data race")
    @Expect(when = "view", verdict = FAILED, says = "data race")
    @Expect(when = "array", verdict = FAILED, says = "data race")
    @Expect(when = "relative", verdict = FAILED, says = "data race")
    @Expect(when = "checksum", verdict = FAILED, says = "data race")
    @Expect(when = "direct", verdict = FAILED, says = "data race")
    public static class InABuffer extends Scenario {

        public InABuffer(String... variant) {
            super(variant);
        }

        @Override
        public Object call() throws Exception {
            ByteBuffer buffer = is("direct") ? ByteBuffer.allocateDirect(8) : ByteBuffer.allocate(8);
            inParallel(() -> buffer.putInt(0, 1), () -> {
                switch (variant) {
                    case "apart" -> buffer.slice(4, 4).putInt(2);
                    case "view" -> buffer.asReadOnlyBuffer().asShortBuffer().get(1);
                    case "array" -> buffer.array()[3] = 1;
                    case "relative" -> buffer.position(4);
                    case "checksum" -> new CRC32().update(buffer.duplicate());
                    default -> buffer.duplicate().putInt(3, 2);
                }
            });
            return buffer.getInt(0) + " " + buffer.getInt(4);
        }
    }

    @Expect(
            when = "released",
            outcomes = {"-1", "5"})
    @Expect(when = "opaque", verdict = FAILED, says = "data race")
    @Expect(
            when = "counter",
            outcomes = {"2 2"})
    public static class ThroughAView extends Scenario {
        private static final VarHandle INTS = MethodHandles.byteBufferViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);
        int seen;

        public ThroughAView(String... variant) {
            super(variant);
        }

        @Override
        public Object call() throws Exception {
            ByteBuffer buffer = ByteBuffer.allocateDirect(8);
            if (is("counter")) {
                inParallel(() -> INTS.getAndAdd(buffer, 4, 1), () -> INTS.getAndAdd(buffer, 4, 1));
                return buffer.getInt(4) + " " + buffer.get(7);
            }
            inParallel(
                    () -> {
                        buffer.put(0, (byte) 5);
                        if (is("released")) {
                            INTS.setRelease(buffer, 4, 1);
                        } else {
                            INTS.setOpaque(buffer, 4, 1);
                        }
                    },
                    () -> seen = (int) INTS.getAcquire(buffer, 4) == 1 ? buffer.get(0) : -1);
            return seen;
        }
    }

    @Expect(
            when = "writer",
            outcomes = {"ab", "ba"})
    @Expect(when = "reader", verdict = FAILED, says = "data race")
    @Expect(when = "inherited", verdict = FAILED, says = "data race")
    public static class InAStream extends Scenario {
        final StringWriter writer = new StringWriter();
        final byte[] bytes = new byte[1];

        public InAStream(String... variant) {
            super(variant);
        }

        @Override
        public Object call() throws Exception {
            if (is("writer")) {
                inParallel(() -> writer.write("a"), () -> writer.write("b"));
                return writer;
            }
            InputStream in = is("reader") ? new ByteArrayInputStream(new byte[] {1}) : new Ones();
            inParallel(() -> in.read(bytes), () -> check(bytes[0] < 2, "no such byte"));
            return bytes;
        }

        @SuppressWarnings("InputStreamSlowMultibyteRead")
        private static final class Ones extends InputStream {
            @Override
            public int read() {
                return 1;
            }
        }
    }

    @Expect(when = "fork", verdict = FAILED, says = "data race")
    @Expect(
            when = "joined",
            outcomes = {"2"})
    @Expect(when = "parallel stream", verdict = FAILED, says = "data race")
    @Expect(
            when = "one at a time",
            outcomes = {"2"})
    @Expect(when = "two at a time", verdict = FAILED, says = "data race")
    @Expect(when = "execute", verdict = FAILED, says = "on purpose")
    public static class InAPool extends Scenario {
        int count;

        public InAPool(String... variant) {
            super(variant);
        }

        @Override
        public Object call() throws Exception {
            Runnable add = () -> count++;
            switch (variant) {
                case "fork" -> ForkJoinTask.invokeAll(ForkJoinTask.adapt(add), ForkJoinTask.adapt(add));
                case "joined" -> {
                    ForkJoinTask.adapt(add).fork().join();
                    add.run();
                }
                case "parallel stream" -> IntStream.range(0, 2).parallel().forEach(i -> add.run());
                case "execute" -> ForkJoinPool.commonPool().execute(() -> check(false, "on purpose"));
                default -> {
                    ForkJoinPool pool = new ForkJoinPool(is("one at a time") ? 1 : 2);
                    pool.execute(add);
                    pool.execute(add);
                    pool.shutdown();
                    check(pool.awaitTermination(Long.MAX_VALUE, TimeUnit.DAYS), "not ended");
                }
            }
            return count;
        }
    }

    @Expect(when = "for ever", outcomes = "b a")
    @Expect(
            when = "timed",
            outcomes = {"b a", "none none"})
    public static class Exchanged extends Scenario {
        final Exchanger<String> exchanger = new Exchanger<>();
        final String[] got = new String[2];

        public Exchanged(String... variant) {
            super(variant);
        }

        @Override
        public Object call() throws Exception {
            inParallel(() -> got[0] = offer("a"), () -> got[1] = offer("b"));
            return got[0] + " " + got[1];
        }

        private String offer(String item) throws InterruptedException {
            try {
                return is("timed") ? exchanger.exchange(item, 1, TimeUnit.SECONDS) : exchanger.exchange(item);
            } catch (TimeoutException e) {
                return "none";
            }
        }
    }

    @Expect(
            verdict = INCOMPLETE,
            says = {"System.gc()", "OtherWaysToShare.java:", "leave that call out"})
    public static class Collected extends Scenario {

        @Override
        public Object call() throws Exception {
            WeakReference<Object> weak = new WeakReference<>(new Object());
            System.gc();
            return weak.get() == null;
        }
    }

    @Expect(outcomes = "true", says = "random numbers and identity hashes fixed")
    public static class Randomly extends Scenario {
        final long[] drawn = new long[2];

        @Override
        public Object call() throws Exception {
            inParallel(
                    () -> drawn[0] = ThreadLocalRandom.current().nextLong(), () -> drawn[1] = new Random().nextLong());
            while (Math.random() < 0.9) {
                Thread.onSpinWait();
            }
            return drawn[0] != drawn[1] && !UUID.randomUUID().equals(UUID.randomUUID());
        }
    }

    @Expect(
            verdict = Verdict.BOUNDED,
            outcomes = {"false", "true"},
            says = "no clock jump longer than")
    public static class CatchesUpWithTheClock extends Scenario {
        volatile long ticks;

        @Override
        public Object call() throws Exception {
            long start = System.nanoTime();
            long age = System.nanoTime() - start;

            if (age > 1_000_000_000) {
                for (long i = 0; i < age / 1_000_000_000; i++) {
                    ticks = i + 1;
                }
            }
            return ticks > 0;
        }
    }
}
