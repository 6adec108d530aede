package io.latchwork.checker.substitute;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The thread that a {@link ForkJoinPool} starts for one task. */
public class ForkJoinWorkerThread extends Thread {
    final ForkJoinPool pool;

    @Nullable
    Runnable work;

    /** Whether it counts against its pool's parallelism. Only the thread itself uses this. */
    boolean seated;

    @SuppressWarnings("this-escape")
    protected ForkJoinWorkerThread(ForkJoinPool pool) {
        super(null, null, pool.threadName(), 0, false);
        this.pool = pool;
        setDaemon(true);
    }

    protected ForkJoinWorkerThread(@Nullable ThreadGroup group, ForkJoinPool pool, boolean preserveThreadLocals) {
        this(pool);
    }

    public ForkJoinPool getPool() {
        return pool;
    }

    protected void onStart() {}

    protected void onTermination(@Nullable Throwable thrown) {}

    @Override
    public void run() {
        onStart();
        Objects.requireNonNull(work).run();
        onTermination(null);
    }

    static boolean hasKnownQueuedWork() {
        return false;
    }
}
