package io.latchwork.checker.scenarios;

import static io.latchwork.checker.Verdict.FAILED;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.AtomicLongFieldUpdater;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import java.util.concurrent.atomic.AtomicStampedReference;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.concurrent.locks.StampedLock;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The JDK's collections and concurrent classes in checked code. */
@SuppressWarnings("all")
final class Library {
    private Library() {}

    @Expect(
            when = "HashMap",
            verdict = FAILED,
            says = {"data race on HashMap.", "Library.java:"})
    @Expect(when = "TreeMap", verdict = FAILED, says = "data race")
    @Expect(when = "collected", verdict = FAILED, says = "data race")
    @Expect(when = "synchronized", outcomes = "{a=1, b=2}")
    @Expect(when = "concurrent", outcomes = "{a=1, b=2}")
    @Expect(when = "skip list", outcomes = "{a=1, b=2}")
    public static class TwoPuts extends Scenario {
        public TwoPuts(String... variant) {
            super(variant);
        }

        @Override
        public Object call() throws Exception {
            Map<String, Integer> map = is("HashMap")
                    ? new HashMap<>()
                    : is("TreeMap")
                            ? new TreeMap<>()
                            : is("collected")
                                    ? List.<String>of().stream().collect(Collectors.toMap(key -> key, String::length))
                                    : is("synchronized")
                                            ? Collections.synchronizedMap(new HashMap<>())
                                            : is("concurrent")
                                                    ? new ConcurrentHashMap<>()
                                                    : new ConcurrentSkipListMap<>();
            inParallel(() -> map.put("a", 1), () -> map.merge("b", 2, Integer::sum));
            return map;
        }
    }

    @Expect(outcomes = "{a=1}")
    public static class ReadersOfAMapDoNotRace extends Scenario {
        @Override
        public Object call() throws Exception {
            Map<String, Integer> map = new HashMap<>(Map.of("a", 1));
            Task read = () -> check(
                    map.keySet().contains("a")
                            && map.values().size() == map.entrySet().size(),
                    "changed");
            inParallel(read, read);
            return map;
        }
    }

    @Expect(when = "ArrayList", verdict = FAILED, says = "data race")
    @Expect(when = "ArrayDeque", verdict = FAILED, says = "data race")
    @Expect(
            when = "CopyOnWriteArrayList",
            outcomes = {"[1, 2]", "[2, 1]"})
    @Expect(
            when = "ConcurrentLinkedQueue",
            outcomes = {"[1, 2]", "[2, 1]"})
    public static class TwoAdds extends Scenario {
        public TwoAdds(String... variant) {
            super(variant);
        }

        @Override
        public Object call() throws Exception {
            var items = is("ArrayList")
                    ? new ArrayList<Integer>()
                    : is("ArrayDeque")
                            ? new ArrayDeque<Integer>()
                            : is("CopyOnWriteArrayList")
                                    ? new CopyOnWriteArrayList<Integer>()
                                    : new ConcurrentLinkedQueue<Integer>();
            inParallel(() -> items.add(1), () -> items.add(2));
            return items;
        }
    }

    @Expect(when = "StringBuilder", verdict = FAILED, says = "data race on StringBuilder ")
    @Expect(when = "concatenated", verdict = FAILED, says = "data race on StringBuilder ")
    @Expect(
            when = "StringBuffer",
            outcomes = {"ab", "ba"})
    public static class TwoAppends extends Scenario {
        public TwoAppends(String... variant) {
            super(variant);
        }

        @Override
        public Object call() throws Exception {
            Appendable text = is("StringBuffer") ? new StringBuffer() : new StringBuilder();
            inParallel(
                    () -> text.append('a'), is("concatenated") ? () -> ("" + text).length() : () -> text.append('b'));
            return text;
        }
    }

    @Expect(outcomes = "[3, 2, 1] 1 {x=[1, 3], y=[2]} {1, 2} 3,2,1 {ONE=1} 40 85 [a, b]")
    public static class SequentialUse extends Scenario {
        enum Key {
            ONE
        }

        record Wrapper(Key key, Object identity) {}

        @Override
        public Object call() throws Exception {
            List<Integer> list = new LinkedList<>(Arrays.asList(2, 3, 1));
            list.sort(Comparator.reverseOrder());
            Map<String, List<Integer>> groups = list.stream()
                    .sorted()
                    .collect(Collectors.groupingBy(
                            n -> n % 2 == 1 ? "x" : "y", LinkedHashMap::new, Collectors.toList()));
            BitSet bits = new BitSet();
            bits.set(1, 3);
            Set<Wrapper> many = new HashSet<>();
            IntStream.range(0, 40).forEach(i -> many.add(new Wrapper(Key.ONE, new Object())));
            volatileHash = many.iterator().next().hashCode();
            System.out.println("not shown");
            return String.format(
                    "%s %d %s %s %s %s %d %d %s",
                    list,
                    new PriorityQueue<>(list).poll(),
                    groups,
                    bits,
                    list.stream().map(String::valueOf).collect(Collectors.joining(",")),
                    new EnumMap<>(Map.of(Key.ONE, 1)),
                    many.size(),
                    new Random(1).nextInt(100),
                    new TreeSet<>(List.of("b", "a")).stream().collect(Collectors.toUnmodifiableList()));
        }

        volatile int volatileHash;
    }

    @Expect(outcomes = "2 4 2 2 2 2 2")
    public static class AtomicClasses extends Scenario {
        static final AtomicIntegerFieldUpdater<AtomicClasses> INT =
                AtomicIntegerFieldUpdater.newUpdater(AtomicClasses.class, "plainInt");
        static final AtomicLongFieldUpdater<AtomicClasses> LONG =
                AtomicLongFieldUpdater.newUpdater(AtomicClasses.class, "plainLong");
        static final AtomicReferenceFieldUpdater<AtomicClasses, String> TEXT =
                AtomicReferenceFieldUpdater.newUpdater(AtomicClasses.class, String.class, "text");
        volatile int plainInt;
        volatile long plainLong;
        volatile String text = "";

        static void twice(Task task) throws InterruptedException {
            inParallel(task, task);
        }

        @Override
        public Object call() throws Exception {
            AtomicLong product = new AtomicLong(1);
            AtomicLongArray longs = new AtomicLongArray(2);
            AtomicStampedReference<String> stamped = new AtomicStampedReference<>("", 1);
            LongAdder adder = new LongAdder();
            twice(() -> INT.incrementAndGet(this));
            twice(() -> product.updateAndGet(n -> n * 2));
            twice(adder::increment);
            longs.addAndGet(1, 2);
            LONG.addAndGet(this, 2);
            TEXT.compareAndSet(this, "", "2");
            stamped.attemptStamp("", 2);
            return plainInt + " " + product + " " + adder + " " + longs.get(1) + " " + plainLong + " " + text + " "
                    + stamped.getStamp();
        }
    }

    @Expect(when = "array", outcomes = "12")
    @Expect(when = "linked", outcomes = "12")
    public static class BlockingQueues extends Scenario {
        public BlockingQueues(String... variant) {
            super(variant);
        }

        @Override
        public Object call() throws Exception {
            BlockingQueue<Integer> queue = is("array") ? new ArrayBlockingQueue<>(1) : new LinkedBlockingQueue<>(1);
            start(() -> {
                queue.put(1);
                queue.put(2);
            });
            return queue.take() * 10 + queue.take();
        }
    }

    @Expect(
            when = "read-write",
            outcomes = {"0", "1"})
    @Expect(
            when = "stamped",
            outcomes = {"0", "1"})
    @Expect(when = "writes under the read lock", verdict = FAILED, says = "data race on ReadWriteLocks.value")
    public static class ReadWriteLocks extends Scenario {
        int value;

        public ReadWriteLocks(String... variant) {
            super(variant);
        }

        @Override
        public Object call() throws Exception {
            var lock = is("stamped") ? new StampedLock().asReadWriteLock() : new ReentrantReadWriteLock();
            Lock write = is("writes under the read lock") ? lock.readLock() : lock.writeLock();
            start(() -> {
                write.lock();
                value++;
                write.unlock();
            });
            lock.readLock().lock();
            int seen = value;
            lock.readLock().unlock();
            return seen;
        }
    }

    @Expect(outcomes = "1")
    public static class Barrier extends Scenario {
        int value;

        @Override
        public Object call() throws Exception {
            CyclicBarrier barrier = new CyclicBarrier(2);
            start(() -> {
                value = 1;
                barrier.await();
            });
            barrier.await();
            return value;
        }
    }

    @Expect(outcomes = "7")
    public static class Executor extends Scenario {
        @Override
        public Object call() throws Exception {
            ExecutorService pool = Executors.newFixedThreadPool(1);
            int result = pool.submit(() -> 7).get();
            pool.shutdown();
            return result;
        }
    }

    @Expect(outcomes = "1")
    public static class ThreadLocals extends Scenario {
        static final ThreadLocal<Integer> COUNT = ThreadLocal.withInitial(() -> 0);

        @Override
        public Object call() throws Exception {
            Task increment = () -> {
                COUNT.set(COUNT.get() + 1);
                check(COUNT.get() == 1, "shared");
            };
            inParallel(increment, increment);
            increment.run();
            return COUNT.get();
        }
    }

    @Expect(outcomes = "4")
    public static class Futures extends Scenario {
        @Override
        public Object call() throws Exception {
            CompletableFuture<int[]> future = new CompletableFuture<>();
            start(() -> future.complete(new int[] {3}));
            return future.thenApply(box -> box[0] + 1).get();
        }
    }

    @Expect(verdict = FAILED, says = "data race on int[]")
    public static class StreamsReadLate extends Scenario {
        @Override
        public Object call() throws Exception {
            int[] numbers = {1, 2};
            IntStream stream = Arrays.stream(numbers);
            inParallel(() -> numbers[0] = 2, stream::sum);
            return "";
        }
    }
}
