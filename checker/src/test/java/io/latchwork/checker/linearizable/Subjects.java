package io.latchwork.checker.linearizable;

import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;

/** Small data structures, most of them wrong in one way. */
public final class Subjects {
    private Subjects() {}

    public static class LockFreeQueue {
        private final Queue<Integer> queue = new ConcurrentLinkedQueue<>();

        public boolean offer(int item) {
            return queue.offer(item);
        }

        public Integer poll() {
            return queue.poll();
        }
    }

    /** Thread-safe, and a queue in name only. */
    public static class Stack {
        private final ArrayDeque<Integer> items = new ArrayDeque<>();

        public synchronized boolean offer(int item) {
            return items.offerFirst(item);
        }

        public synchronized Integer poll() {
            return items.poll();
        }
    }

    public static class LosingCounter {
        private volatile int count;

        public int increment() {
            int found = count;
            count = found + 1;
            return found;
        }
    }

    public static class RacingCounter {
        private int count;

        public int increment() {
            return count++;
        }
    }

    /** Each thread keeps what it first saw. Some order of the calls always explains that, but not their real one. */
    public static class CachingRegister {
        private final ThreadLocal<Integer> cached = new ThreadLocal<>();
        private volatile int value;

        public void set() {
            value = 1;
            cached.set(1);
        }

        public int get() {
            if (cached.get() == null) {
                cached.set(value);
            }
            return cached.get();
        }
    }

    /** Two flags. The argument says how they are accessed: {@code volatile} or {@code release}. */
    public static class Flags {
        private final AtomicIntegerArray flags = new AtomicIntegerArray(3);
        private final String mode;

        public Flags(String... arguments) {
            mode = arguments[0];
        }

        public void raise(int flag) {
            if (mode.equals("volatile")) {
                flags.set(flag, 1);
            } else {
                flags.setRelease(flag, 1);
            }
        }

        public boolean isRaised(int flag) {
            return (mode.equals("volatile") ? flags.get(flag) : flags.getAcquire(flag)) == 1;
        }
    }

    /** A caller whose two racing reads disagree gets 0 from then on. */
    public static class RacyRegister {
        private final ThreadLocal<Boolean> confused = ThreadLocal.withInitial(() -> false);
        private volatile int copy;
        private int value;

        public void set() {
            value = 1;
            copy = 1;
        }

        public void look() {
            confused.set(value > value());
        }

        public int get() {
            return confused.get() ? 0 : copy;
        }

        private int value() {
            return value;
        }
    }

    public static class SingleConsumer {
        private final AtomicInteger produced = new AtomicInteger();
        private volatile int consumed;

        public void produce() {
            produced.incrementAndGet();
        }

        public boolean consume() {
            int taken = consumed;
            if (taken == produced.get()) {
                return false;
            }
            consumed = taken + 1;
            return true;
        }
    }

    /** With the argument {@code one}, opening wakes only one of those who wait. */
    public static class Gate {
        private final boolean wakesAll;
        private boolean open;

        public Gate(String... arguments) {
            wakesAll = !arguments[0].equals("one");
        }

        public synchronized void open() {
            open = true;
            if (wakesAll) {
                notifyAll();
            } else {
                notify();
            }
        }

        public synchronized void pass() throws InterruptedException {
            while (!open) {
                wait();
            }
        }
    }

    public static class SpinGate {
        private volatile boolean open;

        public void open() {
            open = true;
        }

        public void pass() {
            while (!open) {
                Thread.onSpinWait();
            }
        }
    }

    /** Each thread has a count of its own, which nobody else may use. */
    public static class OwnCounts {
        private final int[] counts = new int[4];

        public int increment(int thread) {
            return counts[thread]++;
        }
    }

    public enum Colour {
        RED,
        GREEN,
        BLUE
    }

    public record Pair(Colour colour, List<Long> sizes) {}

    public static class EveryType {
        public Pair pair(Colour colour, long size) {
            return new Pair(colour, List.of(size));
        }

        public String[] echo(String text, boolean fails) {
            if (fails) {
                throw new IllegalStateException("at " + Thread.currentThread().getName());
            }
            return new String[] {text};
        }
    }

    /** Its two halves are written one after the other. */
    public static class TornPair {
        public record Halves(int first, int second) {}

        private volatile int first;
        private volatile int second;

        public void set() {
            first = 1;
            second = 1;
        }

        public Halves get() {
            return new Halves(first, second);
        }
    }

    public static class FailsAtSeven {
        private final AtomicInteger total = new AtomicInteger();

        public int add(int amount) {
            return amount == 7 ? total.getAndSet(total.get() + amount) : total.getAndAdd(amount);
        }
    }

    public static class ReturnsAnObject {
        public Object make() {
            return new Object();
        }
    }

    public static class TakesAList {
        public void addAll(List<Integer> items) {}
    }

    public static class OnlyInherits extends LosingCounter {}
}
