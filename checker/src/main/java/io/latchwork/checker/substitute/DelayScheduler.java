package io.latchwork.checker.substitute;

import io.latchwork.checker.runtime.Strand;
import java.util.concurrent.Callable;
import java.util.concurrent.Delayed;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Under the names by which {@code CompletableFuture} asks for a timeout from JDK 25 on. */
final class DelayScheduler {
    /** A task whose thread first waits out a delay. */
    static final class ScheduledForkJoinTask<V> extends AdaptedTask<V> implements ScheduledFuture<V> {
        private final long delay;

        @SuppressWarnings({"UnusedVariable", "NullAway"}) // the JDK gives exactly one of the two bodies
        ScheduledForkJoinTask(
                long delay,
                long period,
                boolean immediate,
                @Nullable Runnable runnable,
                @Nullable Callable<V> callable,
                ForkJoinPool pool) {
            super(callable != null ? callable : Executors.callable(runnable, null));
            this.delay = delay;
        }

        @Override
        boolean awaitItsTime() {
            try {
                return !isDoneWithin(delay);
            } catch (InterruptedException shutDown) {
                return !cancel(false);
            }
        }

        @Override
        public long getDelay(TimeUnit unit) {
            throw Strand.current().unsupported("the delay of a task of a ForkJoinPool");
        }

        @Override
        public int compareTo(Delayed other) {
            throw Strand.current().unsupported("the delay of a task of a ForkJoinPool");
        }
    }

    private DelayScheduler() {}
}
