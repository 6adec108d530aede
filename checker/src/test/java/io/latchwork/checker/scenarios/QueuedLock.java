package io.latchwork.checker.scenarios;

import static io.latchwork.checker.Verdict.FAILED;

import java.lang.invoke.VarHandle;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;

/** The six classic ways to break a lock that, like PostgreSQL's, queues and then tries again. */
@SuppressWarnings("all")
final class QueuedLock {
    private QueuedLock() {}

    static final class Waiter {
        final Thread thread = Thread.currentThread();
        volatile boolean waiting = true;
    }

    @Expect(when = "correct", outcomes = "2")
    @Expect(when = "no retry after queueing", verdict = FAILED, says = "deadlock")
    @Expect(when = "no unpark", verdict = FAILED, says = "is parked and waits for an unpark")
    @Expect(when = "unpark before the flag", verdict = FAILED, says = "deadlock")
    @Expect(when = "test then set", verdict = FAILED, says = "data race on TwoWriters.guarded")
    @Expect(when = "release and acquire for the handshake", verdict = FAILED, says = {"deadlock", "STALE"})
    @Expect(when = "opaque release", verdict = FAILED, says = "data race on TwoWriters.guarded")
    public static class TwoWriters extends Scenario {
        final AtomicInteger held = new AtomicInteger();
        final AtomicReference<Waiter> queue = new AtomicReference<>();
        int guarded;

        public TwoWriters(String... variant) {
            super(variant);
        }

        @Override
        public Object call() throws Exception {
            Task increment = () -> {
                lock();
                guarded++;
                unlock();
            };
            inParallel(increment, increment);
            return guarded;
        }

        boolean tryLock() {
            if (!is("test then set")) {
                return held.compareAndSet(0, 1);
            }
            boolean free = held.get() == 0;
            if (free) {
                held.set(1);
            }
            return free;
        }

        void lock() {
            while (!tryLock()) {
                Waiter self = new Waiter();
                queue.set(self);
                if (!is("no retry after queueing") && tryLock()) {
                    queue.compareAndSet(self, null);
                    return;
                }
                while (self.waiting) {
                    LockSupport.park();
                }
            }
        }

        void unlock() {
            Waiter next;
            if (is("release and acquire for the handshake")) {
                held.setRelease(0);
                next = queue.getAcquire();
            } else if (is("opaque release")) {
                held.setOpaque(0);
                VarHandle.fullFence();
                next = queue.get();
            } else {
                held.set(0);
                next = queue.get();
            }
            if (next != null && queue.compareAndSet(next, null)) {
                wake(next);
            }
        }

        void wake(Waiter waiter) {
            if (is("unpark before the flag")) {
                LockSupport.unpark(waiter.thread);
                waiter.waiting = false;
            } else {
                waiter.waiting = false;
                LockSupport.unpark(is("no unpark") ? null : waiter.thread);
            }
        }
    }
}
