package io.latchwork.checker.blocking;

import java.util.Arrays;
import java.util.concurrent.Callable;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;

/** Runs a random program with the JDK's own means. A thread unparks and interrupts only those started before it. */
public class RealThreads implements Callable<String> {
    /** Gives up on a semaphore after an hour, and looks again every hour at whatever else it waits for. */
    public static final class Timed extends RealThreads {
        public Timed(String... program) {
            super(program);
        }

        @Override
        void acquire(Semaphore permits) throws InterruptedException {
            if (!permits.tryAcquire(1, TimeUnit.HOURS)) {
                throw new IllegalStateException("can never go on");
            }
        }

        @Override
        void park() {
            LockSupport.parkNanos(TimeUnit.HOURS.toNanos(1));
        }

        @Override
        @SuppressWarnings("WaitNotInLoop")
        void await(Object held) throws InterruptedException {
            held.wait(TimeUnit.HOURS.toMillis(1));
        }
    }

    private final String[] program;
    private final Thread[] threads;
    private final int[] seen;
    private final AtomicIntegerArray variables = new AtomicIntegerArray(2);
    private final AtomicBoolean taken = new AtomicBoolean();
    private final ReentrantLock lock = new ReentrantLock();
    private final Semaphore semaphore = new Semaphore(1);
    private final Object monitor = new Object();

    public RealThreads(String... program) {
        this.program = program;
        threads = new Thread[program.length];
        seen = new int[program.length];
    }

    @Override
    public String call() throws InterruptedException {
        for (int i = 0; i < threads.length; i++) {
            int self = i;
            threads[i] = new Thread(() -> run(self));
            threads[i].start();
        }
        for (Thread thread : threads) {
            thread.join();
        }
        return Arrays.toString(seen) + variables;
    }

    void acquire(Semaphore permits) throws InterruptedException {
        permits.acquire();
    }

    void park() {
        LockSupport.park();
    }

    @SuppressWarnings("WaitNotInLoop")
    void await(Object held) throws InterruptedException {
        held.wait();
    }

    private void run(int self) {
        for (int step = 0; 2 * step < program[self].length(); step++) {
            int result;
            try {
                result = perform(self, Operation.at(program[self], step), Operation.operandAt(program[self], step));
            } catch (InterruptedException e) {
                result = Interleavings.INTERRUPTED;
            }
            seen[self] = seen[self] * 10 + result;
        }
    }

    @SuppressWarnings("LockNotBeforeTry")
    private int perform(int self, Operation operation, int operand) throws InterruptedException {
        switch (operation) {
            case SET -> variables.set(operand, self + 1);
            case CLEAR -> variables.set(operand, 0);
            case GET -> {
                return variables.get(operand);
            }
            case ADD -> {
                return variables.getAndUpdate(operand, value -> value + 1);
            }
            case SPIN_UNTIL_SET -> {
                while (variables.get(operand) == 0) {
                    Thread.onSpinWait();
                }
            }
            case TEST_AND_SET_LOCK -> {
                while (taken.getAndSet(true)) {
                    Thread.onSpinWait();
                }
            }
            case TEST_AND_SET_UNLOCK -> taken.set(false);
            case LOCK -> lock.lock();
            case UNLOCK -> lock.unlock();
            case TRY_LOCK -> {
                if (lock.tryLock()) {
                    lock.unlock();
                    return 1;
                }
            }
            case ACQUIRE -> acquire(semaphore);
            case TRY_ACQUIRE -> {
                return semaphore.tryAcquire() ? 1 : 0;
            }
            case RELEASE -> semaphore.release();
            case PARK_UNTIL_SET -> {
                while (variables.get(operand) == 0) {
                    park();
                }
            }
            case UNPARK -> LockSupport.unpark(threads[operand]);
            case INTERRUPT -> threads[operand].interrupt();
            case WAIT_UNTIL_SET -> {
                synchronized (monitor) {
                    while (variables.get(operand) == 0) {
                        await(monitor);
                    }
                }
            }
            case NOTIFY -> {
                synchronized (monitor) {
                    monitor.notify();
                }
            }
        }
        return 0;
    }
}
