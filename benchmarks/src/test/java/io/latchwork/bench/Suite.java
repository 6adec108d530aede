package io.latchwork.bench;

import org.openjdk.jmh.runner.RunnerException;

/** The comparisons of one key. Its class is {@code io.latchwork.<key>.Comparisons}. */
public interface Suite {
    void run(Bench bench) throws RunnerException;
}
