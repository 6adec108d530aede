package io.latchwork.cli.bench;

import io.latchwork.cli.Key;
import io.latchwork.cli.options.CommonOptions;
import io.latchwork.cli.report.ChartFiles;
import io.latchwork.cli.report.Report;
import io.latchwork.cli.report.ReportOptions;
import io.latchwork.cli.run.Build;
import io.latchwork.cli.run.Scratch;
import io.latchwork.kit.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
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

    @Option(
            names = "--experiments",
            description = "Instead repeats five of PostgreSQL's published experiments, beside their figures.")
    boolean experiments;

    @Option(
            names = "--charts",
            paramLabel = "FOLDER",
            description = "Also writes each chart as an SVG file, in a folder that exists.")
    @Nullable
    Path charts;

    @Override
    public Integer call() throws IOException, InterruptedException {
        List<Key> keys = experiments ? keysWithExperiments() : common.keys();
        if (charts != null && !(Files.isDirectory(charts) && Files.isWritable(charts))) {
            throw new ParameterException(
                    spec.commandLine(), "cannot write charts: " + charts + " is no folder that can be written");
        }
        String mainClass = "io.latchwork.bench." + (experiments ? "Experiment" : "Bench");
        Build build = Build.ofCheckout();
        List<String> launcher = build.java("benchmarks", mainClass, common.deep, Settings.DEFAULT_SEED);
        Map<Key, BenchRunner.Outcome> outcomes = new LinkedHashMap<>();
        try (Scratch scratch = new Scratch(build.checkout())) {
            BenchRunner runner = new BenchRunner(scratch, spec.commandLine().getErr());
            for (Key key : keys) {
                outcomes.put(key, runner.run(launcher, key, LIMIT_FOR_A_KEY));
            }
        }
        Report report = BenchReport.of(outcomes, experiments);
        int status = reports.publish(report);
        if (charts != null) {
            ChartFiles.write(report, charts);
        }
        return status;
    }

    private List<Key> keysWithExperiments() {
        List<Key> possible =
                Experiments.ALL.stream().map(Experiments.Experiment::key).toList();
        List<Key> chosen = common.keysOr(possible);
        for (Key key : chosen) {
            if (!possible.contains(key)) {
                throw new ParameterException(
                        spec.commandLine(), key + " has no experiment; the keys that have one are " + possible);
            }
        }
        return chosen;
    }
}
