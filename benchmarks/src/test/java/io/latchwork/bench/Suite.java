package io.latchwork.bench;

import io.latchwork.kit.Request;
import java.util.List;
import org.openjdk.jmh.runner.RunnerException;

/** The comparisons of one key. Its class is {@code io.latchwork.<key>.Comparisons}. */
public interface Suite {
    void run(Bench bench) throws RunnerException;

    /** Returns the two or three trials of the algorithm itself by which {@code review} compares a change with its base. */
    List<Trial> watched();

    static Suite of(Request request) throws ReflectiveOperationException {
        return Bench.instance(request, "Comparisons", Suite.class);
    }
}
