package io.latchwork.checker.scenarios;

import static io.latchwork.checker.Verdict.FAILED;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;

/** Where locks, conditions, semaphores, latches and parking do something that a simple model of them would not. */
@SuppressWarnings({"all", "serial"})
final class Synchronizers {
    private Synchronizers() {}

    /** The JDK blocks by parking, so a wait between the test and the park can swallow the unpark. */
    @Expect(when = "lock", verdict = FAILED, says = "deadlock")
    @Expect(when = "interruptible lock", verdict = FAILED, says = "deadlock")
    @Expect(when = "timed lock", verdict = FAILED, says = "deadlock")
    @Expect(when = "semaphore", verdict = FAILED, says = "deadlock")
    @Expect(when = "latch", verdict = FAILED, says = "deadlock")
    @Expect(when = "timed latch", verdict = FAILED, says = "deadlock")
    @Expect(when = "condition", verdict = FAILED, says = "deadlock")
    @Expect(when = "monitor", outcomes = "done")
    @Expect(when = "sleep", outcomes = "done")
    public static class WaitingUsesUpThePermit extends Scenario {
        final ReentrantLock lock = new ReentrantLock();
        final Semaphore semaphore = new Semaphore(0);
        final CountDownLatch latch = new CountDownLatch(1);
        volatile boolean go;

        public WaitingUsesUpThePermit(String... variant) {
            super(variant);
        }

        @Override
        public Object call() throws Exception {
            Thread waiter = new Thread(() -> {
                try {
                    while (!go) {
                        block();
                        LockSupport.park();
                    }
                } catch (InterruptedException e) {
                    throw new AssertionError(e);
                }
            });
            lock.lock();
            synchronized (this) {
                waiter.start();
                go = true;
                LockSupport.unpark(waiter);
            }
            lock.unlock();
            semaphore.release();
            latch.countDown();
            waiter.join();
            return "done";
        }

        private void block() throws InterruptedException {
            switch (variant) {
                case "lock" -> {
                    lock.lock();
                    lock.unlock();
                }
                case "interruptible lock" -> {
                    lock.lockInterruptibly();
                    lock.unlock();
                }
                case "timed lock" -> {
                    if (lock.tryLock(1, SECONDS)) {
                        lock.unlock();
                    }
                }
                case "semaphore" -> {
                    semaphore.acquire();
                    semaphore.release();
                }
                case "latch" -> latch.await();
                case "timed latch" -> latch.await(1, SECONDS);
                case "condition" -> {
                    ReentrantLock own = new ReentrantLock();
                    own.lock();
                    own.newCondition().await(1, SECONDS);
                }
                case "monitor" -> {
                    synchronized (this) {
                    }
                }
                default -> Thread.sleep(1);
            }
        }
    }

    @Expect(outcomes = "done")
    public static class NotWaitingKeepsThePermit extends Scenario {
        final ReentrantLock lock = new ReentrantLock();
        final Condition condition = lock.newCondition();

        @Override
        public Object call() throws Exception {
            LockSupport.unpark(Thread.currentThread());
            lock.lock();
            new Semaphore(1).acquire();
            new CountDownLatch(0).await();
            new CountDownLatch(1).await(0, SECONDS);
            new Semaphore(0).tryAcquire(0, SECONDS);
            condition.await(0, SECONDS);
            LockSupport.parkNanos(0);
            LockSupport.park();
            return "done";
        }
    }

    @Expect(when = "past deadline", verdict = FAILED, says = "deadlock")
    @Expect(when = "deadline zero", verdict = FAILED, says = "deadlock")
    @Expect(when = "interrupted", verdict = FAILED, says = "deadlock")
    public static class EveryParkTakesThePermit extends Scenario {

        public EveryParkTakesThePermit(String... variant) {
            super(variant);
        }

        @Override
        public Object call() throws Exception {
            LockSupport.unpark(Thread.currentThread());
            if (is("interrupted")) {
                Thread.currentThread().interrupt();
                LockSupport.park();
                Thread.interrupted();
            } else {
                LockSupport.parkUntil(is("deadline zero") ? 0 : System.currentTimeMillis() - 1);
            }
            LockSupport.park();
            return "done";
        }
    }

    /** Even an unfair semaphore wakes only the head of its queue. */
    @Expect(verdict = FAILED, says = "deadlock")
    public static class LargeRequestStrandsASmallOne extends Scenario {
        final Semaphore permits = new Semaphore(0);

        @Override
        public Object call() throws Exception {
            Thread large = start(() -> permits.acquireUninterruptibly(2));
            Thread.sleep(1);
            Thread small = start(() -> permits.acquireUninterruptibly(1));
            Thread.sleep(1);
            permits.release(1);
            small.join();
            permits.release(2);
            large.join();
            return "done";
        }
    }

    @Expect(outcomes = {"other", "refused while free"})
    public static class FairLockRefusesWhileFree extends Scenario {
        final ReentrantLock lock = new ReentrantLock(true);
        boolean served;

        @Override
        public Object call() throws Exception {
            lock.lock();
            Thread queued = start(() -> {
                lock.lock();
                served = true;
                lock.unlock();
            });
            lock.unlock();
            String outcome = "other";
            if (lock.tryLock(0, SECONDS)) {
                lock.unlock();
            } else if (lock.tryLock()) {
                outcome = served ? outcome : "refused while free";
                lock.unlock();
            }
            queued.join();
            return outcome;
        }
    }

    @Expect(outcomes = {"other", "refused while free"})
    public static class FairSemaphoreRefusesWhileFree extends Scenario {
        final Semaphore permits = new Semaphore(0, true);

        @Override
        public Object call() throws Exception {
            start(permits::acquire);
            permits.release();
            String outcome = !permits.tryAcquire(0, SECONDS) && permits.tryAcquire() ? "refused while free" : "other";
            permits.release();
            return outcome;
        }
    }

    @Expect(when = "lock", outcomes = "1")
    @Expect(when = "semaphore", outcomes = "1")
    public static class QueuesCanBeWatched extends Scenario {
        final ReentrantLock lock = new ReentrantLock();
        final Semaphore permits = new Semaphore(0);

        public QueuesCanBeWatched(String... variant) {
            super(variant);
        }

        @Override
        public Object call() throws Exception {
            lock.lock();
            start(() -> {
                if (is("lock")) {
                    lock.lock();
                } else {
                    permits.acquire();
                }
            });
            while (!lock.hasQueuedThreads() && !permits.hasQueuedThreads()) {
                Thread.onSpinWait();
            }
            int queued = lock.getQueueLength() + permits.getQueueLength();
            lock.unlock();
            permits.release();
            return queued;
        }
    }

    @Expect(outcomes = "main 1")
    public static class ProtectedMethodsWork extends Scenario {

        @Override
        public Object call() throws Exception {
            class Owned extends ReentrantLock {
                String owner() {
                    return getOwner().getName();
                }
            }
            class Shrinking extends Semaphore {
                Shrinking() {
                    super(3);
                    reducePermits(2);
                }
            }
            Owned lock = new Owned();
            lock.lock();
            return lock.owner() + " " + new Shrinking().availablePermits();
        }
    }

    @Expect(when = "lock", outcomes = "[Locked by thread main]")
    @Expect(when = "semaphore", outcomes = "[Permits = 2]")
    @Expect(when = "latch", outcomes = "[Count = 3]")
    public static class StateIsInTheText extends Scenario {
        final ReentrantLock lock = new ReentrantLock();

        public StateIsInTheText(String... variant) {
            super(variant);
        }

        @Override
        public Object call() throws Exception {
            lock.lock();
            Object shown = is("lock") ? lock : is("latch") ? new CountDownLatch(3) : new Semaphore(2);
            String text = shown.toString();
            return text.substring(text.indexOf('['));
        }
    }

    @Expect(when = "overflow", outcomes = "Maximum permit count exceeded")
    @Expect(when = "negative", outcomes = "false -2 0")
    public static class PermitsAtTheirLimits extends Scenario {

        public PermitsAtTheirLimits(String... variant) {
            super(variant);
        }

        @Override
        public Object call() throws Exception {
            if (is("negative")) {
                Semaphore owing = new Semaphore(-2);
                return owing.tryAcquire(0) + " " + owing.drainPermits() + " " + owing.availablePermits();
            }
            try {
                new Semaphore(Integer.MAX_VALUE).release();
                return "wrapped";
            } catch (Error e) {
                if (e.getClass() != Error.class) {
                    throw e;
                }
                return e.getMessage();
            }
        }
    }

    /** A thread that waits on in spite of an interrupt clears its flag, and sets it again at the end. */
    @Expect(
            when = "lock",
            outcomes = {"false", "true"})
    @Expect(
            when = "semaphore",
            outcomes = {"false", "true"})
    public static class UninterruptibleWaitHidesTheFlag extends Scenario {
        final ReentrantLock lock = new ReentrantLock();
        final Semaphore permits = new Semaphore(0);
        volatile boolean looked;

        public UninterruptibleWaitHidesTheFlag(String... variant) {
            super(variant);
        }

        @Override
        public Object call() throws Exception {
            lock.lock();
            Thread waiter = start(() -> {
                if (is("lock")) {
                    lock.lock();
                } else {
                    permits.acquireUninterruptibly();
                }
                while (!looked) {
                    Thread.onSpinWait();
                }
            });
            waiter.interrupt();
            boolean seen = waiter.isInterrupted();
            looked = true;
            lock.unlock();
            permits.release();
            return seen;
        }
    }

    @Expect(outcomes = "InterruptedException")
    public static class AwaitLooksAtTheFlagBeforeTheOwner extends Scenario {
        final ReentrantLock lock = new ReentrantLock();
        final Condition condition = lock.newCondition();

        @Override
        public Object call() throws Exception {
            Thread.currentThread().interrupt();
            try {
                condition.await();
                return "returned";
            } catch (InterruptedException | IllegalMonitorStateException e) {
                return e.getClass().getSimpleName();
            }
        }
    }

    /** The interrupt comes while the waiter, whose time is up, is queued for the lock. */
    @Expect(outcomes = {"other", "timed out and interrupted"})
    public static class InterruptAfterTheTimeoutStaysPending extends Scenario {
        final ReentrantLock lock = new ReentrantLock();
        final Condition condition = lock.newCondition();

        @Override
        public Object call() throws Exception {
            lock.lock();
            Thread main = Thread.currentThread();
            start(() -> {
                lock.lock();
                main.interrupt();
                lock.unlock();
            });
            try {
                return !condition.await(1, SECONDS) && Thread.interrupted() ? "timed out and interrupted" : "other";
            } catch (InterruptedException e) {
                return "other";
            } finally {
                lock.unlock();
            }
        }
    }

    @Expect(outcomes = {"other", "thrown and interrupted"})
    public static class SecondInterruptOutlivesTheException extends Scenario {
        final ReentrantLock lock = new ReentrantLock();
        final Condition condition = lock.newCondition();

        @Override
        public Object call() throws Exception {
            lock.lock();
            Thread main = Thread.currentThread();
            start(() -> {
                lock.lock();
                main.interrupt();
                main.interrupt();
                lock.unlock();
            });
            try {
                condition.await();
                return "other";
            } catch (InterruptedException e) {
                return Thread.interrupted() ? "thrown and interrupted" : "other";
            } finally {
                lock.unlock();
            }
        }
    }

    @Expect(outcomes = "false false false false")
    public static class ExtremeTimeouts extends Scenario {
        final ReentrantLock lock = new ReentrantLock();
        final Condition condition = lock.newCondition();

        @Override
        public Object call() throws Exception {
            lock.lock();
            return (condition.awaitNanos(Long.MIN_VALUE) > 0) + " " + condition.await(Long.MIN_VALUE, SECONDS) + " "
                    + new Semaphore(0).tryAcquire(Long.MIN_VALUE, SECONDS) + " "
                    + new CountDownLatch(1).await(-1, SECONDS);
        }
    }
}
