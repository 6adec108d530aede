package io.latchwork.procarray;

import io.latchwork.bench.Bench;
import io.latchwork.bench.Suite;
import io.latchwork.bench.Trial;
import java.util.List;
import java.util.Map;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.RunnerException;

public final class Comparisons implements Suite {
    /** The first is the base. The last repeats it as a control, which shows how large noise is. */
    private static final List<Layout> LAYOUTS =
            List.of(Layout.PACKED, Layout.PADDED_16, Layout.CACHE_LINE, Layout.DENSE, Layout.PACKED);

    @Override
    public void run(Bench bench) throws RunnerException {
        for (int threads : new int[] {2, 64}) {
            layouts(bench, "readOnly", "read-only", threads);
            layouts(bench, "readWrite", "read-write", threads);
        }
        RunResult[][] reuse = bench.alternate(
                5, List.of(trial("readOnly", 1, Layout.DENSE, 999), trial("readOnly", 1, Layout.DENSE, 9)));
        bench.report("reused snapshot, 1,000 members", "10 members", Bench.ratios(reuse[0], reuse[1]), 0.97);
    }

    @Override
    public List<Trial> watched() {
        return List.of(trial("readOnly", 2, Layout.DENSE, 238), trial("readWrite", 2, Layout.DENSE, 238));
    }

    private static void layouts(Bench bench, String method, String workload, int threads) throws RunnerException {
        RunResult[][] results = bench.alternate(
                4,
                LAYOUTS.stream()
                        .map(layout -> trial(method, threads, layout, 240 - threads))
                        .toList());
        for (int side = 1; side < LAYOUTS.size(); side++) {
            String name =
                    side == LAYOUTS.size() - 1 ? "control" : LAYOUTS.get(side).name();
            bench.report(
                    name + ", " + workload + ", " + threads + " threads",
                    "PACKED",
                    Bench.ratios(results[side], results[0]),
                    null);
        }
    }

    private static Trial trial(String method, int threads, Layout layout, int idle) {
        return new Trial(SnapshotBenchmark.class, method, threads, 500, Map.of("layout", layout, "idle", idle));
    }
}
