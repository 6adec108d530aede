package io.latchwork.bench;

import io.latchwork.kit.Request;
import org.openjdk.jmh.runner.RunnerException;

/**
 * Repeats an experiment from PostgreSQL's mailing list. Its class is {@code io.latchwork.<key>.PublishedExperiment}. The
 * published figures are of a whole server, so each is divided by that of the unchanged server, and so are ours.
 */
public interface Experiment {
    void run(Bench bench) throws RunnerException;

    /** Returns the ratio of two published series at an index, or null beyond their end. */
    static Double published(double[] changed, double[] unchanged, int index) {
        return index < changed.length ? changed[index] / unchanged[index] : null;
    }

    static void main(String[] arguments) throws ReflectiveOperationException, RunnerException {
        Request request = Request.parse(arguments);
        Bench.instance(request, "PublishedExperiment", Experiment.class).run(new Bench(request));
    }
}
