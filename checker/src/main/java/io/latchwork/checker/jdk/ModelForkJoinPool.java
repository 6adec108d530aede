package io.latchwork.checker.jdk;

import io.latchwork.checker.runtime.Strand;
import java.util.concurrent.Executor;

/** Stands in for the common pool, which {@code CompletableFuture} names even if it is given nothing to run. */
public final class ModelForkJoinPool implements Executor {
    private static final ModelForkJoinPool COMMON = new ModelForkJoinPool();

    private ModelForkJoinPool() {}

    public static ModelForkJoinPool commonPool() {
        return COMMON;
    }

    public static ModelForkJoinPool asyncCommonPool() {
        return COMMON;
    }

    public static int getCommonPoolParallelism() {
        return 2;
    }

    @Override
    public void execute(Runnable task) {
        throw Strand.current().unsupported("a task for the common java.util.concurrent.ForkJoinPool");
    }
}
