package io.latchwork.lwlock;

import io.latchwork.bench.Bench;
import io.latchwork.bench.Ratios;
import io.latchwork.bench.Suite;
import io.latchwork.bench.Trial;
import io.latchwork.lwlock.ContendedBenchmark.Contender;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.RunnerException;

public final class Comparisons implements Suite {
    private static final String STAMPED = "StampedLock";
    private static final String REENTRANT = "ReentrantReadWriteLock";

    @Override
    public void run(Bench bench) throws RunnerException {
        uncontended(bench, "Shared");
        uncontended(bench, "Exclusive");
        contended(bench);
    }

    @Override
    public List<Trial> watched() {
        return List.of(
                new Trial(UncontendedBenchmark.class, "lwlockShared", 1, 600, Map.of()),
                new Trial(UncontendedBenchmark.class, "lwlockExclusive", 1, 600, Map.of()),
                new Trial(
                        ContendedBenchmark.class,
                        "lockAndWork",
                        16,
                        600,
                        Map.of("contender", Contender.LWLOCK, "writePercent", 10)));
    }

    private static void uncontended(Bench bench, String mode) throws RunnerException {
        RunResult[][] results = bench.alternate(
                5,
                Stream.of("lwlock", "stamped")
                        .map(lock -> new Trial(UncontendedBenchmark.class, lock + mode, 1, 600, Map.of()))
                        .toList());
        bench.report(
                "uncontended, " + mode.toLowerCase(Locale.ROOT), STAMPED, Bench.ratios(results[0], results[1]), 0.95);
    }

    private static void contended(Bench bench) throws RunnerException {
        List<Ratios> overStamped = new ArrayList<>();
        List<Ratios> overReentrant = new ArrayList<>();
        for (int threads : new int[] {2, 16, 256}) {
            for (int writes : new int[] {0, 10, 100}) {
                RunResult[][] results = bench.alternate(
                        3,
                        Stream.of(Contender.LWLOCK, Contender.STAMPED, Contender.REENTRANT)
                                .map(contender -> new Trial(
                                        ContendedBenchmark.class,
                                        "lockAndWork",
                                        threads,
                                        threads > 16 ? 1000 : 500,
                                        Map.of("contender", contender, "writePercent", writes)))
                                .toList());
                String name = threads + " threads, " + writes + "% writes";
                Ratios stamped = Bench.ratios(results[0], results[1]);
                Ratios reentrant = Bench.ratios(results[0], results[2]);
                bench.report(name, STAMPED, stamped, null);
                bench.report(name, REENTRANT, reentrant, null);
                overStamped.add(stamped);
                overReentrant.add(reentrant);
            }
        }
        bench.report("contended, geometric mean", STAMPED, Ratios.geometricMean(overStamped), 1.0);
        bench.report("contended, geometric mean", REENTRANT, Ratios.geometricMean(overReentrant), 1.0);
    }
}
