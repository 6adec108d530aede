package io.latchwork.lazyvxid;

import io.latchwork.bench.Bench;
import io.latchwork.bench.Suite;
import io.latchwork.bench.Trial;
import io.latchwork.lazyvxid.ReadOnlyBenchmark.Design;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.RunnerException;

/** The experiment that came with the fast path and the lazy VXID in 2011. */
public final class Comparisons implements Suite {
    @Override
    public void run(Bench bench) throws RunnerException {
        for (int clients = 8; clients <= 256; clients *= 2) {
            int threads = clients;
            RunResult[][] results = bench.alternate(
                    3,
                    Stream.of(Design.values())
                            .map(design -> trial(design, threads))
                            .toList());
            String name = "read-only transactions, " + clients + " clients, ";
            bench.report(name + "fast path", "the table only", Bench.ratios(results[1], results[0]), null);
            bench.report(name + "and lazy VXID", "the table only", Bench.ratios(results[2], results[0]), null);
        }
    }

    @Override
    public List<Trial> watched() {
        return List.of(trial(Design.LAZY_VXID, 1), trial(Design.LAZY_VXID, 2));
    }

    private static Trial trial(Design design, int clients) {
        return new Trial(
                ReadOnlyBenchmark.class, "transactions", clients, clients > 32 ? 800 : 500, Map.of("design", design));
    }
}
