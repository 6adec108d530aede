package io.latchwork.checker.scenarios;

import static io.latchwork.checker.Verdict.FAILED;

import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Queue;
import java.util.TreeMap;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedTransferQueue;
import java.util.concurrent.PriorityBlockingQueue;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.concurrent.locks.StampedLock;

/** The races that the JDK's classes intend are allowed, and hide none of the user's. */
@SuppressWarnings("all")
final class JdkRaces {
    private JdkRaces() {}

    /** A weak compare-and-set that fails is enough to make the adder use its cells. */
    @Expect(outcomes = "2")
    public static class Adder extends Scenario {

        @Override
        public Object call() throws Exception {
            LongAdder adder = new LongAdder();
            inParallel(adder::increment, adder::increment);
            return adder.sum();
        }
    }

    @Expect(when = "synchronous", outcomes = "7")
    @Expect(when = "transfer", outcomes = "7")
    @Expect(when = "priority", outcomes = "7")
    @Expect(when = "deque", outcomes = "7")
    public static class HandOver extends Scenario {

        public HandOver(String... variant) {
            super(variant);
        }

        @Override
        public Object call() throws Exception {
            int[] box = new int[1];
            if (is("deque")) {
                Deque<int[]> deque = new ConcurrentLinkedDeque<>();
                start(() -> {
                    box[0] = 7;
                    deque.add(box);
                });
                int[] taken = deque.pollLast();
                return taken == null ? 7 : taken[0];
            }
            BlockingQueue<int[]> queue = switch (variant) {
                case "synchronous" -> new SynchronousQueue<>();
                case "transfer" -> new LinkedTransferQueue<>();
                default -> new PriorityBlockingQueue<>(1, (a, b) -> 0);
            };
            start(() -> {
                box[0] = 7;
                queue.put(box);
            });
            return queue.take()[0];
        }
    }

    @Expect(outcomes = "[1, 2, 3]")
    public static class QueueGrows extends Scenario {

        @Override
        public Object call() throws Exception {
            Queue<Integer> queue = new PriorityBlockingQueue<>(1);
            queue.add(1);
            inParallel(() -> queue.add(2), () -> queue.add(3));
            return List.of(queue.poll(), queue.poll(), queue.poll());
        }
    }

    @Expect(outcomes = {"0", "7"})
    public static class SkipListPublishes extends Scenario {

        @Override
        public Object call() throws Exception {
            Map<Integer, int[]> map = new ConcurrentSkipListMap<>();
            start(() -> map.put(1, new int[] {7}));
            return map.getOrDefault(1, new int[1])[0];
        }
    }

    @Expect(outcomes = "3")
    public static class FutureWithTwoSources extends Scenario {

        @Override
        public Object call() throws Exception {
            CompletableFuture<Integer> one = new CompletableFuture<>();
            CompletableFuture<Integer> two = new CompletableFuture<>();
            CompletableFuture<Integer> sum = one.thenCombine(two, Integer::sum);
            inParallel(() -> one.complete(1), () -> two.complete(2));
            return sum.get();
        }
    }

    @Expect(outcomes = {"true", "false"})
    public static class TaskCancelledAsItRuns extends Scenario {

        @Override
        public Object call() throws Exception {
            FutureTask<Integer> task = new FutureTask<>(() -> 1);
            inParallel(task::run, () -> task.cancel(false));
            return task.isCancelled();
        }
    }

    @Expect(when = "tree")
    @Expect(when = "unmodifiable")
    @Expect(when = "concurrent")
    @Expect(when = "stamped")
    public static class CachedViews extends Scenario {

        public CachedViews(String... variant) {
            super(variant);
        }

        @Override
        public Object call() throws Exception {
            NavigableMap<Integer, Integer> part = new TreeMap<Integer, Integer>().headMap(1, true);
            Map<Integer, Integer> map =
                    is("concurrent") ? new ConcurrentHashMap<>() : Collections.unmodifiableMap(new HashMap<>());
            StampedLock lock = new StampedLock();
            Task look = is("tree")
                    ? () -> part.descendingMap().isEmpty()
                    : is("stamped")
                            ? () -> lock.asReadLock().toString()
                            : () -> map.keySet().isEmpty();
            inParallel(look, look);
            return "";
        }
    }

    @Expect(when = "view", verdict = FAILED, says = "data race on IntendedRacesPublishNothing.data")
    @Expect(when = "lock owner", verdict = FAILED, says = "data race on IntendedRacesPublishNothing.data")
    public static class IntendedRacesPublishNothing extends Scenario {

        int data;

        public IntendedRacesPublishNothing(String... variant) {
            super(variant);
        }

        @Override
        public Object call() throws Exception {
            Map<Integer, Integer> map = new ConcurrentHashMap<>();
            ReentrantReadWriteLock lock = new ReentrantReadWriteLock();
            AtomicBoolean done = new AtomicBoolean();
            start(() -> {
                if (is("view")) {
                    data = 1;
                    map.keySet();
                } else {
                    lock.writeLock().lock();
                    data = 1;
                    lock.writeLock().lock();
                }
                done.setOpaque(true);
            });
            if (!done.getOpaque()) {
                return "early";
            }
            map.keySet();
            lock.isWriteLockedByCurrentThread();
            return data;
        }
    }
}
