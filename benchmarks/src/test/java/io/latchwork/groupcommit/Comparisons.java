package io.latchwork.groupcommit;

import io.latchwork.bench.Bench;
import io.latchwork.bench.Ratios;
import io.latchwork.bench.Suite;
import io.latchwork.bench.Trial;
import io.latchwork.kit.Settings;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.RunnerException;

public final class Comparisons implements Suite {
    private static final int SYNC_MICROS = 40_000;

    @Override
    public void run(Bench bench) throws RunnerException {
        int[] counts =
                Settings.deep() ? IntStream.rangeClosed(1, 30).toArray() : new int[] {1, 2, 5, 10, 15, 20, 25, 30};
        for (int clients : counts) {
            slowDevice(bench, clients, true);
        }
        slowDevice(bench, 25, false);

        RunResult[] lone =
                bench.alternate(5, List.of(new Trial(LoneClientBenchmark.class, "bothWays", 1, 2000, Map.of())))[0];
        bench.report(
                "real disk, one client",
                "calling the flusher",
                Ratios.of(counter(lone, "directNanos"), counter(lone, "groupNanos")),
                0.97);
    }

    @Override
    public List<Trial> watched() {
        Map<String, Object> parameters = Map.of("syncMicros", 1000, "adaptive", true);
        return List.of(
                new Trial(SimulatedDeviceBenchmark.class, "commit", 1, 600, parameters),
                new Trial(SimulatedDeviceBenchmark.class, "commit", 25, 600, parameters));
    }

    private static void slowDevice(Bench bench, int clients, boolean adaptive) throws RunnerException {
        Map<String, Object> parameters = Map.of("syncMicros", SYNC_MICROS, "adaptive", adaptive);
        Trial trial = new Trial(SimulatedDeviceBenchmark.class, "commit", clients, 1200, parameters);
        // No client starves here, and each one's own window holds whole flushes, which the wall clock's does not.
        double[] scores = Arrays.stream(bench.alternate(3, List.of(trial))[0])
                .mapToDouble(round -> round.getPrimaryResult().getScore())
                .toArray();
        double[] limit = new double[scores.length];
        Arrays.fill(limit, clients * 1e6 / SYNC_MICROS);
        bench.report(
                "40 ms device, clients: " + clients + (adaptive ? "" : ", no delay"),
                "the device's limit",
                Ratios.of(scores, limit),
                adaptive ? 0.95 : null);
    }

    private static double[] counter(RunResult[] rounds, String name) {
        return Arrays.stream(rounds)
                .mapToDouble(round -> round.getSecondaryResults().get(name).getScore())
                .toArray();
    }
}
