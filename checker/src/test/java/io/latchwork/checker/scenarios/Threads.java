package io.latchwork.checker.scenarios;

import static io.latchwork.checker.Verdict.FAILED;
import static io.latchwork.checker.Verdict.INCOMPLETE;
import static java.util.concurrent.TimeUnit.DAYS;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;

/** Where threads and their monitors do something that a simple model of them would not. */
@SuppressWarnings("all")
final class Threads {
    private Threads() {}

    @Expect(when = "join", outcomes = "done")
    @Expect(when = "timed join", outcomes = "done")
    @Expect(when = "TimeUnit", outcomes = "done")
    public static class JoinReleasesTheMonitor extends Scenario {

        public JoinReleasesTheMonitor(String... variant) {
            super(variant);
        }

        @Override
        public Object call() throws Exception {
            Thread worker = new Thread(() -> {
                synchronized (Thread.currentThread()) {
                }
            });
            synchronized (worker) {
                worker.start();
                while (worker.isAlive()) {
                    switch (variant) {
                        case "join" -> worker.join();
                        case "timed join" -> worker.join(Long.MAX_VALUE);
                        default -> DAYS.timedJoin(worker, Long.MAX_VALUE);
                    }
                }
            }
            return "done";
        }
    }

    @Expect(verdict = FAILED, says = "deadlock")
    public static class JoinerTakesANotify extends Scenario {
        boolean go;

        @Override
        public Object call() throws Exception {
            Thread worker = start(() -> {
                Thread self = Thread.currentThread();
                synchronized (self) {
                    while (!go) {
                        self.wait();
                    }
                }
            });
            start(() -> {
                synchronized (worker) {
                    go = true;
                    worker.notify();
                }
            });
            worker.join();
            return "done";
        }
    }

    @Expect(outcomes = "done")
    public static class EndNotifiesTheMonitor extends Scenario {

        @Override
        public Object call() throws Exception {
            Thread worker = start(() -> {});
            synchronized (worker) {
                while (worker.isAlive()) {
                    worker.wait();
                }
            }
            return "done";
        }
    }

    @Expect(verdict = FAILED, says = "can never go on")
    public static class EndNeedsTheMonitor extends Scenario {

        @Override
        public Object call() throws Exception {
            Thread worker = new Thread(() -> {});
            synchronized (worker) {
                worker.start();
                while (worker.isAlive()) {
                    Thread.onSpinWait();
                }
            }
            return "done";
        }
    }

    @Expect(when = "start", verdict = FAILED, says = "deadlock")
    @Expect(when = "join", verdict = FAILED, says = "deadlock")
    @Expect(when = "setName", verdict = FAILED, says = "deadlock")
    @Expect(when = "interrupt", outcomes = "done")
    public static class MethodsThatNeedTheMonitor extends Scenario {

        public MethodsThatNeedTheMonitor(String... variant) {
            super(variant);
        }

        @Override
        public Object call() throws Exception {
            Thread unstarted = new Thread(() -> {});
            synchronized (unstarted) {
                start(() -> {
                            switch (variant) {
                                case "start" -> unstarted.start();
                                case "join" -> unstarted.join();
                                case "setName" -> unstarted.setName("other");
                                default -> unstarted.interrupt();
                            }
                        })
                        .join();
            }
            return "done";
        }
    }

    @Expect(outcomes = {"refused", "set"})
    public static class DaemonOnlyWhileNotAlive extends Scenario {

        @Override
        public Object call() throws Exception {
            Thread worker = start(() -> {});
            try {
                worker.setDaemon(true);
                return "set";
            } catch (IllegalThreadStateException e) {
                return "refused";
            }
        }
    }

    @Expect(outcomes = "3 refused")
    public static class PriorityIsCheckedAndInherited extends Scenario {
        int inherited;

        @Override
        public Object call() throws Exception {
            Thread parent = new Thread(() -> inherited = new Thread().getPriority());
            parent.setPriority(3);
            parent.start();
            parent.join();
            try {
                parent.setPriority(Thread.MAX_PRIORITY + 1);
                return inherited + " set";
            } catch (IllegalArgumentException e) {
                return inherited + " refused";
            }
        }
    }

    @Expect(
            when = "name",
            outcomes = {"new", "old"})
    @Expect(
            when = "priority",
            outcomes = {"5", "7"})
    @Expect(
            when = "daemon",
            outcomes = {"false", "true"})
    public static class PropertiesAreSharedVariables extends Scenario {

        public PropertiesAreSharedVariables(String... variant) {
            super(variant);
        }

        @Override
        public Object call() throws Exception {
            Thread shared = new Thread("old");
            start(() -> {
                shared.setName("new");
                shared.setPriority(7);
                shared.setDaemon(true);
            });
            return is("name")
                    ? shared.getName()
                    : is("priority") ? (Object) shared.getPriority() : (Object) shared.isDaemon();
        }
    }

    @Expect(outcomes = "done")
    public static class LoopWaitsForANewName extends Scenario {

        @Override
        public Object call() throws Exception {
            Thread shared = new Thread("old");
            start(() -> shared.setName("new"));
            while (shared.getName().equals("old")) {
                Thread.onSpinWait();
            }
            return "done";
        }
    }

    @Expect(outcomes = "true false")
    public static class GroupLastsUntilTheEnd extends Scenario {

        @Override
        public Object call() throws Exception {
            Thread worker = new Thread(() -> {});
            boolean before = worker.getThreadGroup() != null;
            worker.start();
            worker.join();
            return before + " " + (worker.getThreadGroup() != null);
        }
    }

    @Expect(outcomes = "true false")
    public static class HandlerIsDroppedAtTheEnd extends Scenario {

        @Override
        public Object call() throws Exception {
            Thread worker = new Thread(() -> {});
            worker.setUncaughtExceptionHandler((thread, thrown) -> {});
            boolean before = worker.getUncaughtExceptionHandler() != null;
            worker.start();
            worker.join();
            return before + " " + (worker.getUncaughtExceptionHandler() != null);
        }
    }

    @Expect(when = "getUncaughtExceptionHandler", verdict = INCOMPLETE, says = "getUncaughtExceptionHandler")
    @Expect(when = "getBlocker", verdict = INCOMPLETE, says = "getBlocker")
    @Expect(when = "activeCount", verdict = INCOMPLETE, says = "activeCount")
    public static class WhatIsNotModelledIsNamed extends Scenario {

        public WhatIsNotModelledIsNamed(String... variant) {
            super(variant);
        }

        @Override
        public Object call() throws Exception {
            return switch (variant) {
                case "getUncaughtExceptionHandler" -> Thread.currentThread().getUncaughtExceptionHandler() == null;
                case "getBlocker" -> LockSupport.getBlocker(Thread.currentThread());
                default -> Thread.activeCount();
            };
        }
    }

    @Expect(verdict = FAILED, says = "NullPointerException")
    public static class ThreadLocalNeedsASupplier extends Scenario {

        @Override
        public Object call() throws Exception {
            return ThreadLocal.withInitial(null) != null;
        }
    }

    /** A lock that was interrupted while it waited sets the flag again by calling the method. */
    @Expect(outcomes = {"1", "2"})
    public static class OverriddenInterruptIsCalledByALock extends Scenario {
        final ReentrantLock lock = new ReentrantLock();
        final AtomicInteger calls = new AtomicInteger();

        @Override
        public Object call() throws Exception {
            Thread waiter = new Thread(lock::lock) {
                @Override
                public void interrupt() {
                    calls.incrementAndGet();
                    super.interrupt();
                }
            };
            lock.lock();
            waiter.start();
            waiter.interrupt();
            lock.unlock();
            waiter.join();
            return calls.get();
        }
    }
}
