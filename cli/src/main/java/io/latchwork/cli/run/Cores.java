package io.latchwork.cli.run;

import io.latchwork.cli.Harness;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;

/** Shares out this machine's cores. Most harnesses can run side by side, but a stress run needs them all. */
public final class Cores {
    /** Each job is a JVM that may take a quarter of the memory. */
    private static final int MOST_LANES = 4;

    private static final ReadWriteLock MACHINE = new ReentrantReadWriteLock(true);

    /** Work that starts processes and waits for them. */
    public interface Task<T> {
        T run() throws IOException, InterruptedException;
    }

    private Cores() {}

    /** Returns how many jobs run at once. */
    public static int lanes() {
        return Math.min(Runtime.getRuntime().availableProcessors(), MOST_LANES);
    }

    /** Returns whether a harness sees races only while its threads really run at the same moment. */
    public static boolean mustRunAlone(Harness harness) {
        return harness == Harness.LINCHECK || harness == Harness.JCSTRESS;
    }

    /** Waits until the harness can have the cores that it needs, and runs the task with them. */
    public static <T> T reservedFor(Harness harness, Task<T> task) throws IOException, InterruptedException {
        Lock lock = mustRunAlone(harness) ? MACHINE.writeLock() : MACHINE.readLock();
        lock.lockInterruptibly();
        try {
            return task.run();
        } finally {
            lock.unlock();
        }
    }

    /** Starts the tasks in order, so many at a time, and returns their results in that order. */
    public static <T> List<T> sideBySide(int lanes, List<Task<T>> tasks) throws IOException, InterruptedException {
        ExecutorService pool = Executors.newFixedThreadPool(lanes);
        try {
            List<Future<T>> started =
                    tasks.stream().map(task -> pool.submit(task::run)).toList();
            List<T> results = new ArrayList<>();
            for (Future<T> result : started) {
                results.add(result.get());
            }
            return results;
        } catch (ExecutionException e) {
            if (e.getCause() instanceof IOException cause) {
                throw cause;
            }
            throw new IllegalStateException(e.getCause());
        } finally {
            pool.shutdownNow();
        }
    }
}
