package io.latchwork.lockmanager;

import io.latchwork.bench.Bench;
import io.latchwork.bench.Ratios;
import io.latchwork.bench.Suite;
import io.latchwork.bench.Trial;
import io.latchwork.bench.Waits;
import io.latchwork.lockmanager.HotKeyBenchmark.Contender;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.RunnerException;

public final class Comparisons implements Suite {
    @Override
    public void run(Bench bench) throws RunnerException {
        RunResult[][] results = bench.alternate(
                5,
                List.of(
                        hotKey(Contender.LOCK_MANAGER, 2),
                        hotKey(Contender.DERBY, 2),
                        hotKey(Contender.MAP_OF_LOCKS, 2),
                        hotKey(Contender.NO_FAST_PATH, 2),
                        hotKey(Contender.LOCK_MANAGER, 1),
                        hotKey(Contender.LOCK_MANAGER, 16),
                        hotKey(Contender.LOCK_MANAGER, 256)));
        String name = "a weak lock on a hot key, 2 threads";
        bench.report(name, "Derby", Bench.ratios(results[0], results[1]), 10.0);
        bench.report(name, "a map of ReentrantReadWriteLocks", Bench.ratios(results[0], results[2]), 5.0);
        bench.report(name, "itself with no fast path", Bench.ratios(results[0], results[3]), 5.0);
        bench.report(name, "itself on one thread", Bench.ratios(results[0], results[4]), 1.8);

        double[] two = Bench.scores(results[0]);
        double[] sixteen = Bench.scores(results[5]);
        double[] peak = IntStream.range(0, two.length)
                .mapToDouble(round -> Math.max(two[round], sixteen[round]))
                .toArray();
        bench.report(
                "a weak lock on a hot key, 256 threads",
                "its peak, at 2 or 16",
                Ratios.of(Bench.scores(results[6]), peak),
                0.9);

        RunResult[][] beside = bench.alternate(3, List.of(besideWaiters(1), besideWaiters(3600)));
        bench.reportWait(
                "the slowest try beside the deadlock checks of 4,000 waiters",
                "waiters that do not check",
                Bench.figures(beside[0], Waits.LONGEST),
                Bench.figures(beside[1], Waits.LONGEST),
                null);
    }

    @Override
    public List<Trial> watched() {
        return List.of(hotKey(Contender.LOCK_MANAGER, 2), hotKey(Contender.NO_FAST_PATH, 1));
    }

    private static Trial besideWaiters(int deadlockSeconds) {
        return new Trial(
                DeadlockChecksBenchmark.class, "tryAnotherKey", 1, 1400, Map.of("deadlockSeconds", deadlockSeconds));
    }

    public static Trial hotKey(Contender contender, int threads) {
        return new Trial(
                HotKeyBenchmark.class,
                "lockAndRelease",
                threads,
                threads > 16 ? 1500 : 600,
                Map.of("contender", contender));
    }
}
