package io.latchwork.cli.check;

import io.latchwork.cli.run.Deadline;
import io.latchwork.cli.run.Job;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Shares a time evenly among jobs that need not finish. What one of them leaves goes to the later ones. */
final class TimeBox {
    private final List<Job> jobs;
    private final Duration time;
    private final Set<Job> cutShort = ConcurrentHashMap.newKeySet();
    private int started;
    private @Nullable Deadline end;

    TimeBox(List<Job> jobs, Duration time) {
        this.jobs = jobs;
        this.time = time;
    }

    /** Returns the test of whether a job that starts now must stop. For a job outside the box it never must. */
    synchronized BooleanSupplier start(Job job, int lanes) {
        if (!jobs.contains(job)) {
            return () -> false;
        }
        end = end != null ? end : new Deadline(time);
        int left = jobs.size() - started++;
        Deadline own =
                new Deadline(end.left().multipliedBy(Math.min(lanes, left)).dividedBy(left));
        return () -> {
            if (own.hasPassed()) {
                cutShort.add(job);
            }
            return cutShort.contains(job);
        };
    }

    List<Job> cutShort() {
        return jobs.stream().filter(cutShort::contains).toList();
    }
}
