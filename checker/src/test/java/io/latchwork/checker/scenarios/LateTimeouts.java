package io.latchwork.checker.scenarios;

import static io.latchwork.checker.Verdict.FAILED;

import java.util.List;
import java.util.Timer;
import java.util.TimerTask;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;

/** Timed waits that expire only when nothing else can happen. */
final class LateTimeouts {
    @Expect(
            when = "latch",
            lateTimeouts = true,
            outcomes = {"true"})
    @Expect(
            when = "queue",
            lateTimeouts = true,
            outcomes = {"true"})
    @Expect(
            when = "future",
            lateTimeouts = true,
            outcomes = {"true"})
    @Expect(
            when = "monitor",
            lateTimeouts = true,
            outcomes = {"true"})
    @Expect(
            when = "join",
            lateTimeouts = true,
            outcomes = {"true"})
    @Expect(
            when = "lock",
            lateTimeouts = true,
            outcomes = {"true"})
    @Expect(
            when = "deadline",
            lateTimeouts = true,
            outcomes = {"true"})
    @Expect(
            when = "polling",
            lateTimeouts = true,
            outcomes = {"true"})
    public static class Generous extends Scenario {
        final CountDownLatch latch = new CountDownLatch(1);
        final BlockingQueue<Integer> queue = new ArrayBlockingQueue<>(1);
        final CompletableFuture<Boolean> future = new CompletableFuture<>();
        final Lock lock = new ReentrantLock();
        volatile boolean done;

        public Generous(String... variant) {
            super(variant);
        }

        @Override
        public Object call() throws Exception {
            Thread worker = start(() -> {
                Thread.sleep(5);
                switch (variant) {
                    case "latch" -> latch.countDown();
                    case "queue" -> queue.add(1);
                    case "future" -> future.complete(true);
                    case "monitor" -> {
                        synchronized (this) {
                            done = true;
                            notifyAll();
                        }
                    }
                    case "lock" -> check(takesLock(), "timed out");
                    default -> done = true;
                }
            });
            return switch (variant) {
                case "latch" -> latch.await(1, TimeUnit.SECONDS);
                case "queue" -> queue.poll(1, TimeUnit.SECONDS) != null;
                case "future" -> future.get(1, TimeUnit.SECONDS);
                case "monitor" -> awaitNotify();
                case "lock" -> takesLock();
                case "join" -> {
                    worker.join(1_000);
                    yield !worker.isAlive();
                }
                default -> watchesClock(is("polling"));
            };
        }

        private synchronized boolean awaitNotify() throws InterruptedException {
            for (int i = 0; i < 2 && !done; i++) {
                wait(1_000);
            }
            return done;
        }

        private boolean takesLock() throws InterruptedException {
            if (!lock.tryLock(1, TimeUnit.SECONDS)) {
                return false;
            }
            try {
                return true;
            } finally {
                lock.unlock();
            }
        }

        private boolean watchesClock(boolean sleeps) throws InterruptedException {
            long deadline = System.nanoTime() + 500_000_000;
            while (System.nanoTime() < deadline) {
                if (done) {
                    return true;
                }
                if (sleeps) {
                    Thread.sleep(2);
                }
            }
            return false;
        }
    }

    @Expect(
            lateTimeouts = true,
            outcomes = {"false true"})
    public static class NobodyComes extends Scenario {

        @Override
        public Object call() throws Exception {
            long start = System.nanoTime();
            boolean opened = new CountDownLatch(1).await(1, TimeUnit.SECONDS);
            return opened + " " + (System.nanoTime() - start >= 1_000_000_000);
        }
    }

    @Expect(when = "parks", lateTimeouts = true, outcomes = "10")
    @Expect(when = "spins", lateTimeouts = true, outcomes = "16")
    public static class DeadlineIsNotPassedByMuch extends Scenario {
        public DeadlineIsNotPassedByMuch(String... variant) {
            super(variant);
        }

        @Override
        public Object call() {
            boolean parks = is("parks");
            long start = System.nanoTime();
            while (System.nanoTime() - start < 10_000_000) {
                if (parks) {
                    LockSupport.parkNanos(start + 10_000_000 - System.nanoTime());
                }
            }
            return (System.nanoTime() - start) / 1_000_000;
        }
    }

    @Expect(
            when = "apart",
            lateTimeouts = true,
            outcomes = {"[1, 2]"})
    @Expect(
            when = "tied",
            lateTimeouts = true,
            outcomes = {"[1, 2]", "[2, 1]"})
    public static class Sleepers extends Scenario {
        final List<Integer> order = new CopyOnWriteArrayList<>();

        public Sleepers(String... variant) {
            super(variant);
        }

        @Override
        public Object call() throws Exception {
            inParallel(
                    () -> {
                        Thread.sleep(is("tied") ? 10 : 20);
                        order.add(2);
                    },
                    () -> {
                        Thread.sleep(10);
                        order.add(1);
                    });
            return order;
        }
    }

    @Expect(
            when = "volatile",
            lateTimeouts = true,
            outcomes = {"1"})
    @Expect(when = "plain", lateTimeouts = true, verdict = FAILED, says = "data race")
    public static class SleepOrdersNothing extends Scenario {
        int plain;
        volatile int shared;

        public SleepOrdersNothing(String... variant) {
            super(variant);
        }

        @Override
        public Object call() throws Exception {
            start(() -> {
                plain = 1;
                shared = 1;
            });
            Thread.sleep(10);
            return is("plain") ? plain : shared;
        }
    }

    @Expect(
            lateTimeouts = true,
            outcomes = {"done"})
    public static class PollsForASleeper extends Scenario {
        volatile boolean done;

        @Override
        public Object call() throws Exception {
            start(() -> {
                Thread.sleep(50);
                done = true;
            });
            while (!done) {
                Thread.sleep(1);
            }
            return "done";
        }
    }

    @Expect(lateTimeouts = true, verdict = FAILED, says = "deadlock")
    public static class StillDeadlocks extends Scenario {

        @Override
        public Object call() throws Exception {
            start(() -> Thread.sleep(10));
            new CountDownLatch(1).await();
            return "woken";
        }
    }

    @Expect(
            lateTimeouts = true,
            outcomes = {"over"})
    public static class DaemonNeverWakes extends Scenario {

        @Override
        public Object call() throws Exception {
            Timer timer = new Timer(true);
            timer.schedule(
                    new TimerTask() {
                        @Override
                        public void run() {
                            throw new AssertionError("the program was over");
                        }
                    },
                    60_000);
            return "over";
        }
    }
}
