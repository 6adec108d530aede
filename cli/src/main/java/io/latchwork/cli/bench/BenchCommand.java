package io.latchwork.cli.bench;

import io.latchwork.cli.Key;
import io.latchwork.cli.options.CommonOptions;
import io.latchwork.cli.report.ReportOptions;
import io.latchwork.cli.run.Build;
import io.latchwork.cli.run.Scratch;
import io.latchwork.kit.Settings;
import java.io.IOException;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(name = "bench", description = "Measures each algorithm against its peers. Run nothing else meanwhile.")
@SuppressWarnings("NullAway.Init") // picocli fills in the fields
public final class BenchCommand implements Callable<Integer> {
    private static final Duration LIMIT_FOR_A_KEY = Duration.ofHours(1);

    @Spec
    CommandSpec spec;

    @Mixin
    CommonOptions common;

    @Mixin
    ReportOptions reports;

    @Override
    public Integer call() throws IOException, InterruptedException {
        List<Key> keys = common.keys();
        Build build = Build.ofCheckout();
        List<String> launcher =
                build.java("benchmarks", "io.latchwork.bench.Bench", common.deep, Settings.DEFAULT_SEED);
        Map<Key, BenchRunner.Outcome> outcomes = new EnumMap<>(Key.class);
        try (Scratch scratch = new Scratch(build.checkout())) {
            BenchRunner runner = new BenchRunner(scratch, spec.commandLine().getErr());
            for (Key key : keys) {
                outcomes.put(key, runner.run(launcher, key, LIMIT_FOR_A_KEY));
            }
        }
        return reports.publish(BenchReport.of(outcomes));
    }
}
