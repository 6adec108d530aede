package io.latchwork.bench;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.HdrHistogram.Histogram;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.infra.BenchmarkParams;
import org.openjdk.jmh.infra.IterationParams;
import org.openjdk.jmh.profile.InternalProfiler;
import org.openjdk.jmh.results.AggregationPolicy;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.results.ScalarResult;

/** Sums up the waits that threads note in a {@link Diary}, and how evenly the threads got their turns. */
public final class Waits implements InternalProfiler {
    public static final String MEAN = "meanWait";
    public static final String P99 = "p99Wait";
    public static final String LONGEST = "longestWait";
    public static final String EVENNESS = "evenness";

    private static final Queue<Histogram> DIARIES = new ConcurrentLinkedQueue<>();

    /** One thread's waits. */
    @State(Scope.Thread)
    public static class Diary {
        private final Histogram nanos = newHistogram();

        @Setup
        public void handIn() {
            DIARIES.add(nanos);
        }

        public void noteWaitSince(long start) {
            nanos.recordValue(System.nanoTime() - start);
        }
    }

    /** Jain's index: 1 if all had as many turns, and k/n if k of n shared them and the rest had none. */
    static double evenness(double[] turns) {
        double sum = Arrays.stream(turns).sum();
        return sum * sum / (turns.length * Arrays.stream(turns).map(n -> n * n).sum());
    }

    private static Histogram newHistogram() {
        return new Histogram(100_000_000_000L, 2);
    }

    @Override
    public String getDescription() {
        return "Waits, and their spread between threads";
    }

    @Override
    public void beforeIteration(BenchmarkParams benchmark, IterationParams iteration) {
        DIARIES.forEach(Histogram::reset);
    }

    @Override
    public List<ScalarResult> afterIteration(
            BenchmarkParams benchmark, IterationParams iteration, IterationResult result) {
        List<ScalarResult> figures = new ArrayList<>();
        if (!DIARIES.isEmpty()) {
            Histogram all = newHistogram();
            DIARIES.forEach(all::add);
            double[] turns =
                    DIARIES.stream().mapToDouble(Histogram::getTotalCount).toArray();
            figures.add(new ScalarResult(MEAN, all.getMean(), "ns", AggregationPolicy.AVG));
            figures.add(new ScalarResult(P99, (double) all.getValueAtPercentile(99), "ns", AggregationPolicy.AVG));
            figures.add(new ScalarResult(LONGEST, (double) all.getMaxValue(), "ns", AggregationPolicy.MAX));
            figures.add(new ScalarResult(EVENNESS, evenness(turns), "", AggregationPolicy.AVG));
        }
        return figures;
    }
}
