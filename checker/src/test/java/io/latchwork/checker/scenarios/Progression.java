package io.latchwork.checker.scenarios;

import static io.latchwork.checker.Verdict.FAILED;

import java.util.concurrent.Phaser;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;

/** What the search must not leave out of loops and of time, and what it must not multiply. */
@SuppressWarnings("all")
final class Progression {
    private Progression() {}

    @Expect(verdict = FAILED, says = "a second thread")
    public static class LoopThatStartsThreads extends Scenario {
        final AtomicInteger started = new AtomicInteger();
        volatile boolean stop;

        @Override
        public Object call() {
            start(() -> stop = true);
            for (int most = 0; !stop && most < 3; most++) {
                start(() -> check(started.incrementAndGet() < 2, "a second thread"));
            }
            return "";
        }
    }

    @Expect(verdict = FAILED, says = "a second thread", needsEndlessPreemptions = true)
    public static class LoopThatStartsThreadsUntilStopped extends Scenario {
        final AtomicInteger started = new AtomicInteger();
        volatile boolean stop;

        @Override
        public Object call() {
            start(() -> stop = true);
            while (!stop) {
                start(() -> check(started.incrementAndGet() < 2, "a second thread"));
            }
            return "";
        }
    }

    @Expect(verdict = FAILED, says = "ArithmeticException")
    public static class BackOffThatCanThrow extends Scenario {
        volatile boolean stop;

        @Override
        public Object call() {
            start(() -> stop = true);
            for (int left = 3; !stop; left--) {
                if (6 / left > 2) {
                    Thread.yield();
                }
            }
            return "";
        }
    }

    @Expect(outcomes = "woken")
    public static class LoopThatKeepsNotifying extends Scenario {
        volatile boolean woken;

        @Override
        public Object call() {
            start(() -> {
                synchronized (this) {
                    wait();
                    wait();
                }
                woken = true;
            });
            while (!woken) {
                synchronized (this) {
                    notify();
                }
            }
            return "woken";
        }
    }

    @Expect(when = "shared lock", verdict = FAILED, says = "deadlock")
    @Expect(when = "own lock", verdict = FAILED, says = "IllegalMonitorStateException")
    public static class InitializerThatLocks extends Scenario {
        static class Guarded {
            static int value;

            static {
                synchronized (InitializerThatLocks.class) {
                    value = 1;
                }
            }
        }

        static class Keeper {
            static final ReentrantLock LOCK = new ReentrantLock();

            static {
                LOCK.lock();
            }
        }

        public InitializerThatLocks(String... variant) {
            super(variant);
        }

        @Override
        public Object call() {
            if (is("own lock")) {
                start(() -> Keeper.LOCK.hashCode());
                Keeper.LOCK.unlock();
                return "";
            }
            start(() -> check(Guarded.value == 1, "not initialized"));
            synchronized (InitializerThatLocks.class) {
                return Guarded.value;
            }
        }
    }

    @Expect(outcomes = "met")
    public static class TwoAtAPhaser extends Scenario {
        @Override
        public Object call() throws Exception {
            Phaser phaser = new Phaser(2);
            inParallel(phaser::arriveAndAwaitAdvance, phaser::arriveAndAwaitAdvance);
            return "met";
        }
    }

    /** One write can spoil one try. Folding the failed try into three would raise a false alarm. */
    @Expect(outcomes = "read")
    public static class OptimisticTriesCannotAllFail extends Scenario {
        volatile int version;

        @Override
        public Object call() {
            start(() -> version++);
            for (int tries = 0; tries < 3; tries++) {
                if (version == version) {
                    return "read";
                }
            }
            return "starved";
        }
    }

    @Expect(outcomes = {"0", "1", "2", "3"})
    public static class OnlySomeTurnsAreIdle extends Scenario {
        volatile boolean on;
        int count;

        @Override
        public Object call() {
            start(() -> on = true);
            for (int turn = 0; turn < 3; turn++) {
                if (on) {
                    count++;
                }
            }
            return count;
        }
    }

    @Expect(when = "1000", verdict = FAILED, says = "the clock jumps ahead")
    @Expect(when = "2592000000000000", verdict = FAILED, says = "late")
    public static class DeadlineSetByAnotherThread extends Scenario {
        public DeadlineSetByAnotherThread(String... variant) {
            super(variant);
        }

        @Override
        public Object call() throws Exception {
            long deadline = System.nanoTime() + Long.parseLong(variant);
            inParallel(() -> check(System.nanoTime() - deadline < 0, "late"));
            return "";
        }
    }

    @Expect(verdict = FAILED, says = "late")
    public static class DeadlineSetByAnInitializer extends Scenario {
        static class Lease {
            static final long END = System.currentTimeMillis() + 60_000;
        }

        @Override
        public Object call() throws Exception {
            inParallel(() -> {
                long end = Lease.END;
                check(System.currentTimeMillis() < end, "late");
            });
            return "";
        }
    }

    @Expect(outcomes = {"fresh", "stale", "expired"})
    public static class BetweenTwoDeadlines extends Scenario {
        @Override
        public Object call() {
            long start = System.nanoTime();
            long age = TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - start);
            return age > 61 ? "expired" : age > 60 ? "stale" : "fresh";
        }
    }

    @Expect(verdict = FAILED, says = "deadlock")
    public static class NoTimeLeftMeansForEver extends Scenario {
        @Override
        public synchronized Object call() throws Exception {
            long deadline = System.currentTimeMillis() + 50;
            long left = deadline - System.currentTimeMillis();
            if (left >= 0) {
                wait(left);
            }
            return "";
        }
    }

    @Expect(outcomes = {"none", "not ahead"})
    public static class TimeNeverRunsBehindAStamp extends Scenario {
        final AtomicLong stamp = new AtomicLong();

        @Override
        public Object call() {
            start(() -> {
                Thread.sleep(50);
                stamp.setOpaque(System.nanoTime());
            });
            long seen = stamp.getOpaque();
            return seen == 0 ? "none" : System.nanoTime() - seen < 0 ? "from the future" : "not ahead";
        }
    }
}
