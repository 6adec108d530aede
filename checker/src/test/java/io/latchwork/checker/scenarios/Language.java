package io.latchwork.checker.scenarios;

import static io.latchwork.checker.Verdict.FAILED;
import static io.latchwork.checker.Verdict.INCOMPLETE;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.IntStream;

/** What javac makes of ordinary Java. */
@SuppressWarnings("all")
final class Language {
    private Language() {}

    @Expect(outcomes = "2 [x] 1 RED 1")
    public static class StaticStateIsNewInEachExecution extends Scenario {
        interface Shared {
            AtomicInteger COUNT = new AtomicInteger();
        }

        enum Colour {
            RED;
            int uses;
        }

        static final List<String> NAMES = new ArrayList<>();
        static final int[] TABLE = {0};

        @Override
        public Object call() throws Exception {
            inParallel(Shared.COUNT::incrementAndGet, () -> Shared.COUNT.incrementAndGet());
            NAMES.add("x");
            Colour.RED.uses++;
            check(
                    Colour.valueOf("RED") == Colour.RED
                            && EnumSet.allOf(Colour.class).contains(Colour.RED),
                    "an old constant");
            return Shared.COUNT + " " + NAMES + " " + ++TABLE[0] + " "
                    + switch (Colour.RED) {
                        case RED -> "RED " + Colour.RED.uses;
                    };
        }
    }

    @Expect(verdict = FAILED, says = "data race on StaticRace.count")
    public static class StaticRace extends Scenario {
        static long count;

        @Override
        public Object call() throws Exception {
            inParallel(() -> count++, () -> count++);
            return count;
        }
    }

    @Expect(outcomes = "7")
    public static class HolderIdiom extends Scenario {
        static class Holder {
            static final int[] VALUE = {7};
            static int plain = 7;
        }

        @Override
        public Object call() throws Exception {
            Task use = () -> check(Holder.VALUE[0] == Holder.plain, "half initialized");
            inParallel(use, use);
            return Holder.plain;
        }
    }

    @Expect(outcomes = {"1 Thread-0", "1 Thread-1"})
    public static class InitializerWithEffectsRunsOnceInEitherThread extends Scenario {
        static int runs;

        static class Holder {
            static final String BY = Thread.currentThread().getName();

            static {
                runs++;
            }
        }

        @Override
        public Object call() throws Exception {
            Task use = () -> check(Holder.BY != null && runs == 1, "not initialized");
            inParallel(use, use);
            return runs + " " + Holder.BY;
        }
    }

    @Expect(outcomes = "registered")
    public static class InitializerForcedThroughALookup extends Scenario {
        static String note = "not run";

        static class Registrar {
            static {
                note = "registered";
            }
        }

        @Override
        public Object call() throws Exception {
            MethodHandles.lookup().ensureInitialized(Registrar.class);
            return note;
        }
    }

    @Expect(outcomes = {"Thread-0", "Thread-1"})
    public static class InitializerThatAsksForItsThread extends Scenario {
        static class Holder {
            static final String BY = Thread.currentThread().getName();
        }

        @Override
        public Object call() throws Exception {
            inParallel(() -> Holder.BY.length(), () -> Holder.BY.length());
            return Holder.BY;
        }
    }

    @Expect(verdict = FAILED, says = "deadlock")
    public static class InitializersInACycle extends Scenario {
        static class A {
            static final Object OTHER = B.OTHER;
        }

        static class B {
            static final Object OTHER = A.OTHER;
        }

        @Override
        public Object call() throws Exception {
            inParallel(() -> Objects.hashCode(A.OTHER), () -> Objects.hashCode(B.OTHER));
            return "";
        }
    }

    @Expect(verdict = FAILED, says = "ExceptionInInitializerError")
    public static class InitializerThrows extends Scenario {
        static class Broken {
            static final int VALUE = Integer.parseInt("x");
        }

        @Override
        public Object call() throws Exception {
            return Broken.VALUE;
        }
    }

    @Expect(outcomes = {"Pair[left=a, right=1]", "Pair[left=b, right=2]"})
    public static class ThreadSubclassesAndRecords extends Scenario {
        record Pair(String left, long right) {}

        volatile Pair last;

        class Writer extends Thread {
            final Pair pair;
            boolean started;

            Writer(Pair pair) {
                super(pair.left());
                this.pair = pair;
            }

            @Override
            public void start() {
                started = true;
                super.start();
            }

            @Override
            public void run() {
                check(started && currentThread() == this && getName().equals(pair.left()), "wrong thread");
                last = pair;
            }
        }

        @Override
        public Object call() throws Exception {
            List<Writer> writers = List.of(new Writer(new Pair("a", 1)), new Writer(new Pair("b", 2)));
            writers.forEach(Thread::start);
            for (Writer writer : writers) {
                writer.join();
            }
            return last;
        }
    }

    @Expect(when = "apart", outcomes = "[[1.5, 2.5]]")
    @Expect(when = "same", verdict = FAILED, says = "data race on double[] element grid[0][0]")
    @Expect(when = "copy", verdict = FAILED, says = "data race")
    @Expect(when = "clone", verdict = FAILED, says = "data race")
    @Expect(when = "fill", verdict = FAILED, says = "data race")
    @Expect(when = "sort", verdict = FAILED, says = "data race")
    public static class ArrayElements extends Scenario {
        final double[][] grid = new double[1][2];

        void touch(double[] row) {
            if (is("copy")) {
                System.arraycopy(row, 0, new double[1], 0, 1);
            } else if (is("clone")) {
                row.clone();
            } else if (is("fill")) {
                Arrays.fill(row, 0);
            } else if (is("sort")) {
                Arrays.sort(row);
            } else {
                row[is("apart") ? 1 : 0] = 2.5;
            }
        }

        public ArrayElements(String... variant) {
            super(variant);
        }

        @Override
        public Object call() throws Exception {
            inParallel(() -> grid[0][0] = 1.5, () -> touch(grid[0]));
            return grid;
        }
    }

    @Expect(outcomes = "true -128 b 3 7 1.5 2.5 x 6 5")
    public static class HandlesOfEveryType extends Scenario {
        static int shared;
        boolean z;
        byte b = 127;
        char c = 'a';
        short s = 1;
        long j = 5;
        float f = 1;
        double d;
        Object l;

        static VarHandle of(String field, Class<?> type) {
            return handle(HandlesOfEveryType.class, field, type);
        }

        @Override
        public Object call() throws Exception {
            of("z", boolean.class).getAndBitwiseOr(this, true);
            of("b", byte.class).getAndAdd(this, (byte) 1);
            of("c", char.class).compareAndSet(this, 'a', 'b');
            of("s", short.class).getAndBitwiseXorRelease(this, (short) 2);
            of("j", long.class).getAndAdd(this, 2);
            of("f", float.class).getAndAddAcquire(this, 0.5f);
            of("d", double.class).setVolatile(this, 2.5);
            of("l", Object.class).compareAndExchange(this, null, "x");
            MethodHandles.lookup()
                    .findStaticVarHandle(HandlesOfEveryType.class, "shared", int.class)
                    .getAndSet(6);
            long[] longs = {7};
            MethodHandles.arrayElementVarHandle(long[].class).getAndBitwiseAnd(longs, 0, 13L);
            return z + " " + b + " " + c + " " + s + " " + j + " " + f + " " + d + " " + l + " " + shared + " "
                    + longs[0];
        }
    }

    @Expect(
            when = "final",
            outcomes = {"-1", "3"},
            allowRace = "FinalFields.published")
    @Expect(when = "not final", verdict = FAILED, says = "data race on Box.loose", allowRace = "published")
    @Expect(when = "changed later", verdict = FAILED, says = "data race on int[]", allowRace = "published")
    public static class FinalFields extends Scenario {
        static class Box {
            final int size;
            final int[] items = {2};
            int loose = 1;

            Box(int size) {
                this.size = size;
            }
        }

        Box published;

        public FinalFields(String... variant) {
            super(variant);
        }

        @Override
        public Object call() throws Exception {
            start(() -> {
                Box box = new Box(1);
                if (is("changed later")) {
                    box.items[0] = 3;
                }
                published = box;
            });
            Box box = published;
            return box == null ? -1 : is("not final") ? box.loose : box.size + box.items[0];
        }
    }

    @Expect(verdict = FAILED, says = "data race on Leaky.size")
    public static class FinalFieldOfAnEscapedObject extends Scenario {
        class Leaky {
            final int size;

            Leaky() {
                published = this;
                size = 1;
            }
        }

        volatile Leaky published;

        @Override
        public Object call() throws Exception {
            start(Leaky::new);
            Leaky seen = published;
            return seen == null ? -1 : seen.size;
        }
    }

    @Expect(verdict = FAILED, says = "asserted")
    public static class AssertionsAreOn extends Scenario {
        @Override
        public Object call() throws Exception {
            assert is("nothing") : "asserted";
            return "";
        }
    }

    @Expect(verdict = FAILED, says = "data race")
    public static class CatchingEverythingHidesNothing extends Scenario {
        int count;

        void increment() {
            while (true) {
                try {
                    count++;
                    return;
                } catch (Throwable swallowed) {
                    continue;
                }
            }
        }

        @Override
        public Object call() throws Exception {
            inParallel(this::increment, this::increment);
            return count;
        }
    }

    @Expect(
            when = "file",
            verdict = INCOMPLETE,
            says = {"unsupported: java.nio.file.", "Language.java:"})
    @Expect(when = "parallel", verdict = INCOMPLETE, says = "parallel() after other operations")
    @Expect(when = "queue length", outcomes = "0")
    @Expect(when = "exit", verdict = INCOMPLETE, says = "System.exit")
    @Expect(when = "unreached", outcomes = "fine")
    public static class Unsupported extends Scenario {

        Object attempt() throws Exception {
            return switch (variant) {
                case "file" -> Files.exists(Path.of("x"));
                case "parallel" -> IntStream.range(0, 9).map(i -> i).parallel().sum();
                case "queue length" -> new ReentrantLock().getQueueLength();
                case "exit" -> {
                    System.exit(0);
                    yield "gone";
                }
                default -> "fine";
            };
        }

        public Unsupported(String... variant) {
            super(variant);
        }

        @Override
        public Object call() throws Exception {
            try {
                return attempt();
            } catch (Throwable swallowed) {
                return "fine";
            }
        }
    }

    @Expect(when = "outcome", verdict = INCOMPLETE, says = "not deterministic")
    @Expect(when = "write", verdict = INCOMPLETE, says = "not deterministic")
    public static class DependsOnAnAddress extends Scenario {
        volatile String address = "";

        public DependsOnAnAddress(String... variant) {
            super(variant);
        }

        @Override
        public Object call() throws Exception {
            enum Token {
                ONLY
            }
            String unrepeatable = String.format("%h", Token.ONLY); // the JDK takes the constant's real hash code
            inParallel(() -> address = is("write") ? unrepeatable : "", () -> address.length());
            return is("outcome") ? unrepeatable : "";
        }
    }
}
