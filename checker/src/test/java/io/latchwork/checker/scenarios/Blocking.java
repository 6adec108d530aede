package io.latchwork.checker.scenarios;

import static io.latchwork.checker.Verdict.FAILED;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;

/** Each blocking primitive, by what it must and must not allow. */
@SuppressWarnings("all")
final class Blocking {
    private Blocking() {}

    @Expect(when = "one", outcomes = "done")
    @Expect(when = "two", verdict = FAILED, says = "main is parked")
    public static class PermitsDoNotAddUp extends Scenario {
        public PermitsDoNotAddUp(String... variant) {
            super(variant);
        }

        @Override
        public Object call() throws Exception {
            LockSupport.unpark(Thread.currentThread());
            LockSupport.unpark(Thread.currentThread());
            LockSupport.park();
            if (is("two")) {
                LockSupport.park();
            }
            return "done";
        }
    }

    @Expect(verdict = FAILED, says = "deadlock")
    public static class UnparkBeforeStartIsLost extends Scenario {
        @Override
        public Object call() throws Exception {
            Thread thread = new Thread(LockSupport::park);
            LockSupport.unpark(thread);
            thread.start();
            thread.join();
            return "";
        }
    }

    @Expect(outcomes = {"early", "on time"})
    public static class ParkMayReturnForNoReason extends Scenario {
        volatile boolean sent;

        @Override
        public Object call() throws Exception {
            Thread main = Thread.currentThread();
            start(() -> {
                sent = true;
                LockSupport.unpark(main);
            });
            LockSupport.park();
            return sent ? "on time" : "early";
        }
    }

    @Expect(outcomes = "true")
    public static class InterruptEndsParkAndStaysSet extends Scenario {
        boolean seen;

        @Override
        public Object call() throws Exception {
            Thread thread = start(() -> {
                while (!Thread.currentThread().isInterrupted()) {
                    LockSupport.park();
                }
                LockSupport.park();
                seen = Thread.interrupted() && !Thread.interrupted();
            });
            thread.interrupt();
            thread.join();
            return seen;
        }
    }

    @Expect(
            when = "notify",
            outcomes = {"ab", "ba"})
    public static class NotifyPicksAnyWaiter extends Scenario {
        final StringBuilder order = new StringBuilder();
        int waiting;
        int turns;

        synchronized void await(char name) throws InterruptedException {
            waiting++;
            while (turns == 0) {
                wait();
            }
            turns--;
            order.append(name);
            if (order.length() == 1) {
                turns++;
                notify();
            }
        }

        synchronized int waiting() {
            return waiting;
        }

        public NotifyPicksAnyWaiter(String... variant) {
            super(variant);
        }

        @Override
        public Object call() throws Exception {
            Thread a = start(() -> await('a'));
            while (waiting() < 1) {
                Thread.yield();
            }
            Thread b = start(() -> await('b'));
            while (waiting() < 2) {
                Thread.yield();
            }
            synchronized (this) {
                turns++;
                notify();
            }
            a.join();
            b.join();
            return order;
        }
    }

    @Expect(outcomes = {"notified", "notified with the flag set", "interrupted"})
    public static class InterruptRacesWithNotify extends Scenario {
        boolean ready;
        String result;

        @Override
        public Object call() throws Exception {
            Thread waiter = start(() -> {
                synchronized (this) {
                    try {
                        while (!ready) {
                            wait();
                        }
                        result = Thread.interrupted() ? "notified with the flag set" : "notified";
                    } catch (InterruptedException e) {
                        check(Thread.holdsLock(this) && !Thread.interrupted(), "lock back, flag cleared");
                        result = "interrupted";
                    }
                }
            });
            inParallel(waiter::interrupt, () -> {
                synchronized (this) {
                    ready = true;
                    notify();
                }
            });
            waiter.join();
            return result;
        }
    }

    @Expect(when = "wait", verdict = FAILED, says = "IllegalMonitorStateException")
    @Expect(when = "unlock", verdict = FAILED, says = "IllegalMonitorStateException")
    @Expect(when = "start", verdict = FAILED, says = "IllegalThreadStateException")
    public static class Misuse extends Scenario {
        public Misuse(String... variant) {
            super(variant);
        }

        @Override
        public Object call() throws Exception {
            if (is("wait")) {
                wait();
            } else if (is("unlock")) {
                new ReentrantLock().unlock();
            } else {
                start(() -> {}).start();
            }
            return "";
        }
    }

    @Expect(when = "signal", outcomes = "1 2")
    @Expect(when = "forget", verdict = FAILED, says = "waits to be notified on lock")
    public static class ConditionReleasesEveryHold extends Scenario {
        final ReentrantLock lock = new ReentrantLock();
        final Condition filled = lock.newCondition();
        int item;

        public ConditionReleasesEveryHold(String... variant) {
            super(variant);
        }

        @Override
        public Object call() throws Exception {
            start(() -> {
                lock.lock();
                item = 1;
                if (is("signal")) {
                    filled.signal();
                }
                lock.unlock();
            });
            lock.lock();
            lock.lockInterruptibly();
            while (item == 0) {
                filled.await();
            }
            return item + " " + lock.getHoldCount();
        }
    }

    @Expect(
            when = "contended",
            outcomes = {"false", "true"})
    @Expect(when = "alone", outcomes = "true")
    public static class TimedLockExpiresOnlyIfHeld extends Scenario {
        public TimedLockExpiresOnlyIfHeld(String... variant) {
            super(variant);
        }

        @Override
        public Object call() throws Exception {
            Lock lock = new ReentrantLock();
            Thread other = start(() -> {
                if (is("contended")) {
                    lock.lock();
                    lock.unlock();
                }
            });
            boolean got = lock.tryLock(1, TimeUnit.DAYS);
            if (got) {
                lock.unlock();
            }
            other.join();
            return got;
        }
    }

    @Expect(outcomes = "interrupted")
    public static class InterruptibleLock extends Scenario {
        String result;

        @Override
        public Object call() throws Exception {
            Lock lock = new ReentrantLock();
            lock.lock();
            Thread other = start(() -> {
                try {
                    lock.lockInterruptibly();
                    result = "locked";
                } catch (InterruptedException e) {
                    result = "interrupted";
                }
            });
            other.interrupt();
            other.join();
            return result;
        }
    }

    @Expect(when = "1", outcomes = "2")
    @Expect(when = "2", verdict = FAILED, says = "data race")
    @Expect(when = "0", verdict = FAILED, says = ".permits = 0")
    public static class SemaphoreAdmitsSoMany extends Scenario {
        int count;

        public SemaphoreAdmitsSoMany(String... variant) {
            super(variant);
        }

        @Override
        public Object call() throws Exception {
            Semaphore permits = new Semaphore(is("0") ? 0 : is("1") ? 1 : 2);
            Task increment = () -> {
                permits.acquire();
                count++;
                permits.release();
            };
            inParallel(increment, increment);
            return count;
        }
    }

    @Expect(when = "untimed", outcomes = "3")
    @Expect(
            when = "timed",
            outcomes = {"3", "timeout"})
    @Expect(when = "ignoring the timeout", verdict = FAILED, says = "data race")
    public static class LatchPublishes extends Scenario {
        int a;
        int b;

        public LatchPublishes(String... variant) {
            super(variant);
        }

        @Override
        public Object call() throws Exception {
            CountDownLatch done = new CountDownLatch(2);
            start(() -> {
                a = 1;
                done.countDown();
            });
            start(() -> {
                b = 2;
                done.countDown();
            });
            if (is("untimed")) {
                done.await();
            } else if (!done.await(1, TimeUnit.SECONDS) && is("timed")) {
                return "timeout";
            }
            return a + b;
        }
    }

    @Expect(when = "daemon", outcomes = "left")
    @Expect(when = "user", verdict = FAILED, says = "deadlock: idler")
    public static class OnlyDaemonsMayBeLeftWaiting extends Scenario {
        public OnlyDaemonsMayBeLeftWaiting(String... variant) {
            super(variant);
        }

        @Override
        public Object call() throws Exception {
            Thread idler = new Thread(() -> new Semaphore(0).acquireUninterruptibly(), "idler");
            idler.setDaemon(is("daemon"));
            idler.start();
            return "left";
        }
    }

    @Expect(
            verdict = FAILED,
            says = {"Thread-0 threw java.lang.ArithmeticException", "Blocking.java:"})
    public static class ExceptionInAThreadThatNobodyJoins extends Scenario {
        int zero;

        @Override
        public Object call() throws Exception {
            Thread thread = new Thread(() -> zero = 1 / zero);
            thread.setUncaughtExceptionHandler((which, thrown) -> {});
            thread.start();
            return "returned";
        }
    }

    @Expect(outcomes = {"alive", "ended 1"})
    public static class TimedJoin extends Scenario {
        int result;

        @Override
        public Object call() throws Exception {
            Thread thread = start(() -> result = 1);
            thread.join(10);
            return thread.isAlive() ? "alive" : "ended " + result;
        }
    }

    @Expect(outcomes = {"slept", "interrupted"})
    public static class SleepCanBeInterrupted extends Scenario {
        String result = "slept";

        @Override
        public Object call() throws Exception {
            Thread thread = start(() -> {
                try {
                    TimeUnit.HOURS.sleep(1);
                } catch (InterruptedException e) {
                    result = "interrupted";
                }
            });
            thread.interrupt();
            thread.join();
            return result;
        }
    }

    @Expect(verdict = FAILED, says = "data race")
    public static class SleepOrdersNothing extends Scenario {
        int result;

        @Override
        public Object call() throws Exception {
            start(() -> result = 1);
            Thread.sleep(1000);
            return result;
        }
    }

    @Expect(outcomes = "2")
    public static class ExceptionReleasesAMonitor extends Scenario {
        static int count;

        static synchronized void fail() {
            count++;
            throw new IllegalStateException();
        }

        @Override
        public Object call() throws Exception {
            Task task = () -> {
                try {
                    fail();
                } catch (IllegalStateException expected) {
                    check(!Thread.holdsLock(ExceptionReleasesAMonitor.class), "still held");
                }
            };
            inParallel(task, task);
            return count;
        }
    }

    @Expect(outcomes = {"got it", "announced"})
    public static class FailedTryIsInTheOrderOfVolatiles extends Scenario {
        volatile boolean announced;

        @Override
        public Object call() {
            ReentrantLock lock = new ReentrantLock();
            start(() -> {
                announced = true;
                lock.tryLock();
            });
            return lock.tryLock() ? "got it" : announced ? "announced" : "held by nobody";
        }
    }
}
