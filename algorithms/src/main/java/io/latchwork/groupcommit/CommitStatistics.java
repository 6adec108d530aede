package io.latchwork.groupcommit;

import java.util.Locale;

/** What a {@link GroupCommit} had done at one instant. A batch is the commits that one flush released. */
public final class CommitStatistics {
    private final long commits;
    private final long batched;
    private final long flushes;
    private final int largestBatch;

    CommitStatistics(long alreadyDurable, long batched, long flushes, int largestBatch) {
        this.commits = alreadyDurable + batched;
        this.batched = batched;
        this.flushes = flushes;
        this.largestBatch = largestBatch;
    }

    /** Returns the number of waits that succeeded, including those that found their position durable already. */
    public long commits() {
        return commits;
    }

    /** Returns the number of calls of the flusher that succeeded. */
    public long flushes() {
        return flushes;
    }

    /** Returns the mean size of a batch, or zero before the first flush. */
    public double meanBatch() {
        return flushes == 0 ? 0 : (double) batched / flushes;
    }

    /** Returns the size of the largest batch. */
    public int largestBatch() {
        return largestBatch;
    }

    @Override
    public String toString() {
        return String.format(
                Locale.ROOT,
                "%d commits in %d flushes, mean batch %.1f, largest %d",
                commits,
                flushes,
                meanBatch(),
                largestBatch);
    }
}
