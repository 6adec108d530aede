package io.latchwork.lockmanager;

import io.latchwork.LockMode;
import io.latchwork.bench.Waits;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** One backend tries keys of every partition, while thousands of others queue for one key and run their deadlock checks. */
@State(Scope.Benchmark)
public class DeadlockChecksBenchmark {
    static final int WAITERS = 4000;
    private static final int HOT_KEY = -1;

    /** One second puts the checks inside the measurement, and an hour after it. */
    @Param({"1", "3600"})
    public int deadlockSeconds;

    private final List<FutureTask<?>> waiters = new ArrayList<>();
    private Backend<Integer> holder;
    private Backend<Integer> bystander;
    private int key;

    @Setup(Level.Iteration)
    public void queueUp() throws InterruptedException {
        LockManager<Integer> manager = LockManager.<Integer>builder()
                .maxBackends(WAITERS + 2)
                .deadlockTimeout(Duration.ofSeconds(deadlockSeconds))
                .build();
        holder = manager.connect("holder");
        holder.tryLock(HOT_KEY, LockMode.EXCLUSIVE);
        bystander = manager.connect("bystander");
        CountDownLatch allStarted = new CountDownLatch(1);
        for (int i = 0; i < WAITERS; i++) {
            FutureTask<?> waiter = new FutureTask<>(() -> {
                try (Backend<Integer> backend = manager.connect("waiter")) {
                    allStarted.await();
                    backend.lock(HOT_KEY, LockMode.EXCLUSIVE);
                }
                return null;
            });
            waiters.add(waiter);
            new Thread(waiter).start();
        }
        allStarted.countDown();
        while (manager.status().size() <= WAITERS) {
            Thread.sleep(50);
        }
    }

    @Benchmark
    public void tryAnotherKey(Waits.Diary diary) {
        key = (key + 1) % 1024;
        long start = System.nanoTime();
        bystander.tryLock(key, LockMode.EXCLUSIVE);
        bystander.unlockAll();
        diary.noteWaitSince(start);
    }

    @TearDown(Level.Iteration)
    public void letThemThrough() throws InterruptedException, ExecutionException {
        holder.close();
        for (FutureTask<?> waiter : waiters) {
            waiter.get();
        }
        waiters.clear();
    }
}
