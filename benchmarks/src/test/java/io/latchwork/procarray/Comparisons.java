package io.latchwork.procarray;

import static io.latchwork.procarray.SnapshotBenchmark.trial;

import io.latchwork.bench.Bench;
import io.latchwork.bench.Suite;
import io.latchwork.bench.Trial;
import java.util.List;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.RunnerException;

public final class Comparisons implements Suite {
    @Override
    public void run(Bench bench) throws RunnerException {
        RunResult[][] layouts = bench.alternate(
                3, List.of(trial("readWrite", 2, Layout.DENSE, 240), trial("readWrite", 2, Layout.PACKED, 240)));
        bench.report("read-write, 2 threads", "the PACKED layout", Bench.ratios(layouts[0], layouts[1]), null);
        RunResult[][] reuse = bench.alternate(
                5, List.of(trial("readOnly", 1, Layout.DENSE, 1000), trial("readOnly", 1, Layout.DENSE, 10)));
        bench.report("reused snapshot, 1,000 members", "10 members", Bench.ratios(reuse[0], reuse[1]), 0.97);
        RunResult[][] fresh = bench.alternate(
                3,
                List.of(
                        NewSnapshotBenchmark.trial(10),
                        NewSnapshotBenchmark.trial(1000),
                        NewSnapshotBenchmark.trial(10_000)));
        bench.report("new snapshot, 1,000 members", "10 members", Bench.ratios(fresh[1], fresh[0]), 0.5);
        bench.report("new snapshot, 10,000 members", "10 members", Bench.ratios(fresh[2], fresh[0]), 0.5);
    }

    @Override
    public List<Trial> watched() {
        return List.of(trial("readOnly", 2, Layout.DENSE, 240), trial("readWrite", 2, Layout.DENSE, 240));
    }
}
