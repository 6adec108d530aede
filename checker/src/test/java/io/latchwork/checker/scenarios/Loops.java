package io.latchwork.checker.scenarios;

import static io.latchwork.checker.Verdict.FAILED;
import static io.latchwork.checker.Verdict.INCOMPLETE;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;

/** Which loops are waits, which are not, and how time passes. */
@SuppressWarnings("all")
final class Loops {
    private Loops() {}

    @Expect(when = "set", outcomes = "done")
    @Expect(
            when = "never set",
            verdict = FAILED,
            says = {"livelock", "main spins for ever on flag = false"})
    @Expect(when = "set and cleared", verdict = FAILED, says = "livelock")
    public static class Flag extends Scenario {
        volatile boolean flag;

        public Flag(String... variant) {
            super(variant);
        }

        @Override
        public Object call() throws Exception {
            start(() -> {
                flag = !is("never set");
                if (is("set and cleared")) {
                    flag = false;
                }
            });
            while (!flag) {}
            return "done";
        }
    }

    @Expect(verdict = FAILED, says = "data race on PlainFlag.flag")
    public static class PlainFlag extends Scenario {
        boolean flag;

        @Override
        public Object call() throws Exception {
            start(() -> flag = true);
            while (!flag) {}
            return "done";
        }
    }

    @Expect(verdict = FAILED, says = "data race on RaceInAFruitlessTurn.data")
    public static class RaceInAFruitlessTurn extends Scenario {
        volatile boolean flag;
        int data;

        @Override
        public Object call() throws Exception {
            start(() -> {
                data = 1;
                flag = true;
            });
            while (!flag) {
                check(data < 2, "impossible");
            }
            return "done";
        }
    }

    @Expect(when = "inline", outcomes = "2")
    @Expect(when = "helper", outcomes = "2")
    @Expect(when = "exponential", outcomes = "2")
    @Expect(when = "never unlocked", verdict = FAILED, says = "livelock")
    public static class BackOff extends Scenario {
        final AtomicInteger lock = new AtomicInteger();
        int count;

        static int pause(int spins) {
            if (spins < 1000) {
                Thread.onSpinWait();
            } else {
                Thread.yield();
            }
            return spins + 1;
        }

        void increment() {
            if (is("helper")) {
                int spins = 0;
                while (lock.get() != 0 || !lock.weakCompareAndSetAcquire(0, 1)) {
                    spins = pause(spins);
                }
            } else if (is("exponential")) {
                for (long delay = 1; lock.getAndSet(1) != 0; delay *= 3) {
                    for (int i = 0; i < Math.min(delay, 64); i++) {
                        Thread.onSpinWait();
                    }
                }
            } else {
                int spins = 0;
                while (!lock.compareAndSet(0, 1)) {
                    if ((++spins & 63) == 0) {
                        Thread.yield();
                    }
                }
            }
            count++;
            lock.set(is("never unlocked") ? 1 : 0);
        }

        public BackOff(String... variant) {
            super(variant);
        }

        @Override
        public Object call() throws Exception {
            inParallel(this::increment, this::increment);
            return count;
        }
    }

    @Expect(outcomes = {"0", "1", "2", "gave up"})
    public static class CountedTriesAreNotAWait extends Scenario {
        volatile boolean flag;

        @Override
        public Object call() throws Exception {
            start(() -> flag = true);
            for (int tries = 0; tries < 3; tries++) {
                if (flag) {
                    return tries;
                }
            }
            return "gave up";
        }
    }

    @Expect(outcomes = "45 3")
    public static class ReadOnlyLoopsEnd extends Scenario {
        volatile int one = 1;

        @Override
        public Object call() throws Exception {
            for (int ignored : List.of(1, 1, 1)) {
                check(one == 1, "changed");
            }
            for (int ignored : new ArrayList<>(List.of(1, 1, 1))) {
                check(one == 1, "changed");
            }
            for (int i = 0; i < 1000; i++) {
                Thread.onSpinWait();
            }
            int sum = 0;
            for (int i = 0; i < 10; i++) {
                for (int j = 0; j < i; j++) {
                    sum += one;
                }
            }
            StringBuilder text = new StringBuilder();
            while (text.length() < 3) {
                text.append('x');
            }
            return sum + " " + text.length();
        }
    }

    @Expect(when = "set", outcomes = "done")
    @Expect(when = "never set", verdict = FAILED, says = "livelock")
    public static class TwoPollUnderALock extends Scenario {
        boolean flag;

        synchronized boolean flag() {
            return flag;
        }

        void poll() throws InterruptedException {
            while (!flag()) {
                Thread.sleep(1);
            }
        }

        public TwoPollUnderALock(String... variant) {
            super(variant);
        }

        @Override
        public Object call() throws Exception {
            inParallel(this::poll, this::poll, () -> {
                synchronized (this) {
                    flag = is("set");
                }
            });
            return "done";
        }
    }

    @Expect(when = "set", outcomes = "done")
    @Expect(when = "never set", verdict = FAILED, says = "livelock")
    public static class TwoPollWithTimedWaits extends Scenario {
        boolean flag;

        synchronized void poll() throws InterruptedException {
            while (!flag) {
                wait(10);
            }
        }

        public TwoPollWithTimedWaits(String... variant) {
            super(variant);
        }

        @Override
        public Object call() throws Exception {
            inParallel(this::poll, this::poll, () -> {
                synchronized (this) {
                    flag = is("set");
                }
            });
            return "done";
        }
    }

    @Expect(outcomes = {"0", "1"})
    public static class ChangeThatIsUndoneCanBeSeen extends Scenario {
        final AtomicInteger inside = new AtomicInteger();
        volatile boolean stop;

        @Override
        public Object call() throws Exception {
            start(() -> {
                while (!stop) {
                    inside.incrementAndGet();
                    inside.decrementAndGet();
                }
            });
            int seen = inside.get();
            stop = true;
            return seen;
        }
    }

    @Expect(outcomes = {"false", "true"})
    public static class WeakCompareAndSetMayFail extends Scenario {
        @Override
        public Object call() throws Exception {
            return new AtomicInteger().weakCompareAndSetVolatile(0, 1);
        }
    }

    @Expect(
            when = "park",
            outcomes = {"false", "true"})
    @Expect(
            when = "spin",
            outcomes = {"false", "true"})
    @Expect(
            when = "sleep",
            outcomes = {"false", "true"})
    public static class DeadlineLoop extends Scenario {
        volatile boolean flag;

        public DeadlineLoop(String... variant) {
            super(variant);
        }

        @Override
        public Object call() throws Exception {
            start(() -> flag = true);
            long deadline = System.nanoTime() + TimeUnit.MINUTES.toNanos(5);
            while (!flag) {
                long left = deadline - System.nanoTime();
                if (left <= 0) {
                    return false;
                }
                if (is("park")) {
                    LockSupport.parkNanos(left);
                } else if (is("sleep")) {
                    Thread.sleep(1);
                }
            }
            return true;
        }
    }

    @Expect(outcomes = {"false", "true"})
    public static class AwaitNanosLoop extends Scenario {
        final Lock lock = new ReentrantLock();
        final Condition changed = lock.newCondition();
        boolean flag;

        @Override
        public Object call() throws Exception {
            start(() -> {
                lock.lock();
                flag = true;
                changed.signalAll();
                lock.unlock();
            });
            lock.lock();
            for (long left = 1_000_000; !flag && left > 0; ) {
                left = changed.awaitNanos(left);
            }
            boolean seen = flag;
            lock.unlock();
            return seen;
        }
    }

    @Expect(outcomes = {"late", "prompt"})
    public static class TimeMovesForwardAndMayJump extends Scenario {
        volatile long stamp;

        @Override
        public Object call() throws Exception {
            long start = System.currentTimeMillis();
            inParallel(() -> {
                Thread.sleep(50);
                stamp = System.nanoTime();
            });
            check(System.nanoTime() - stamp >= 0, "time ran backwards");
            long elapsed = System.currentTimeMillis() - start;
            check(elapsed >= 50, "woke early");
            return elapsed > 1000 ? "late" : "prompt";
        }
    }

    @Expect(
            when = "shared",
            verdict = INCOMPLETE,
            says = {"did not end within", "Loops.java:"})
    @Expect(when = "local", verdict = INCOMPLETE, says = "did not end within")
    public static class EndlessWork extends Scenario {
        volatile long count;

        public EndlessWork(String... variant) {
            super(variant);
        }

        @Override
        public Object call() throws Exception {
            while (is("shared")) {
                count++;
            }
            long sum = 1;
            while (sum != 0) {
                sum = sum * 3 | 1;
            }
            return sum;
        }
    }

    @Expect(verdict = FAILED, says = "main spins for ever")
    public static class EmptyLoop extends Scenario {
        @Override
        public Object call() {
            while (true) {}
        }
    }

    @Expect(when = "set", outcomes = "2")
    @Expect(when = "never set", verdict = FAILED, says = "livelock")
    public static class RoundRobin extends Scenario {
        public RoundRobin(String... variant) {
            super(variant);
        }

        @Override
        public Object call() {
            AtomicIntegerArray slots = new AtomicIntegerArray(3);
            start(() -> slots.set(2, is("set") ? 1 : 0));
            int slot = 0;
            while (slots.get(slot) == 0) {
                slot = (slot + 1) % 3;
            }
            return slot;
        }
    }

    @Expect(
            when = "set",
            outcomes = {"spun", "slept"})
    @Expect(when = "never set", verdict = FAILED, says = "livelock")
    public static class SpinThenSleep extends Scenario {
        volatile boolean flag;

        public SpinThenSleep(String... variant) {
            super(variant);
        }

        @Override
        public Object call() throws Exception {
            start(() -> flag = is("set"));
            int spins = 0;
            while (!flag) {
                if (spins++ > 20) {
                    Thread.sleep(1L << Math.min(spins, 23));
                }
            }
            return spins > 25 ? "slept" : "spun";
        }
    }

    @Expect(outcomes = "done")
    public static class SpinsCountedDown extends Scenario {
        volatile boolean flag;

        @Override
        public Object call() {
            start(() -> flag = true);
            for (int spins = 5; !flag; spins--) {
                if (spins <= 0) {
                    LockSupport.parkNanos(10);
                }
            }
            return "done";
        }
    }

    @Expect(
            when = "both give way",
            needsEndlessPreemptions = true,
            verdict = FAILED,
            says = {"livelock", "Thread-0 spins", "Thread-1 spins"})
    @Expect(when = "one insists", outcomes = "2")
    public static class AfterYou extends Scenario {
        final AtomicIntegerArray wants = new AtomicIntegerArray(2);
        int entered;

        public AfterYou(String... variant) {
            super(variant);
        }

        void enter(int self) {
            while (true) {
                wants.set(self, 1);
                while (self == 0 && is("one insists") && wants.get(1) == 1) {}
                if (wants.get(1 - self) == 0) {
                    break;
                }
                if (self == 1 || is("both give way")) {
                    wants.set(self, 0);
                    while (is("one insists") && wants.get(0) == 1) {}
                }
            }
            entered++;
            wants.set(self, 0);
        }

        @Override
        public Object call() throws Exception {
            inParallel(() -> enter(0), () -> enter(1));
            return entered;
        }
    }

    @Expect(verdict = FAILED, says = "livelock", needsEndlessPreemptions = true)
    public static class TryLockInOppositeOrders extends Scenario {
        static void useBoth(Lock first, Lock second) {
            while (true) {
                first.lock();
                if (second.tryLock()) {
                    break;
                }
                first.unlock();
            }
            second.unlock();
            first.unlock();
        }

        @Override
        public Object call() throws Exception {
            Lock left = new ReentrantLock();
            Lock right = new ReentrantLock();
            inParallel(() -> useBoth(left, right), () -> useBoth(right, left));
            return "";
        }
    }

    @Expect(verdict = INCOMPLETE, says = "bound the preemptions")
    public static class ReadersThatTakeBackTheirTries extends Scenario {
        final AtomicInteger state = new AtomicInteger(1);

        @Override
        public Object call() throws Exception {
            Task read = () -> {
                while (state.getAndAdd(2) % 2 == 1) {
                    state.getAndAdd(-2);
                }
            };
            inParallel(read, read, state::decrementAndGet);
            return "";
        }
    }
}
