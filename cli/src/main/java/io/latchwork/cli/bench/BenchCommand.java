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
import java.net.URL;
import java.net.URLClassLoader;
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
    private static final String CHECKER = "checker";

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

    @Option(names = "--checker", description = "Measures the model checker, and only the keys that are named.")
    boolean checker;

    @Option(
            names = "--other-checker",
            paramLabel = "PATH",
            description = "As --checker, and compares it with the build in this jar or class folder.")
    @Nullable
    Path otherChecker;

    @Option(
            names = "--charts",
            paramLabel = "FOLDER",
            description = "Also writes each chart as an SVG file, in a folder that exists.")
    @Nullable
    Path charts;

    @Override
    public Integer call() throws IOException, InterruptedException {
        boolean checkerIsNamed = checker || otherChecker != null;
        if (checkerIsNamed && experiments) {
            throw new ParameterException(spec.commandLine(), "the checker has no experiment");
        }
        List<Key> keys =
                experiments ? keysWithExperiments() : checkerIsNamed ? common.keysOr(List.of()) : common.keys();
        if (otherChecker != null) {
            requireChecker(otherChecker);
        }
        if (charts != null && !(Files.isDirectory(charts) && Files.isWritable(charts))) {
            throw new ParameterException(
                    spec.commandLine(), "cannot write charts: " + charts + " is no folder that can be written");
        }
        String mainClass = "io.latchwork.bench." + (experiments ? "Experiment" : "Bench");
        Build build = Build.ofCheckout();
        List<String> launcher = build.java("benchmarks", mainClass, common.deep, Settings.DEFAULT_SEED);
        Map<String, BenchRunner.Outcome> outcomes = new LinkedHashMap<>();
        try (Scratch scratch = new Scratch(build.checkout())) {
            BenchRunner runner = new BenchRunner(scratch, spec.commandLine().getErr());
            for (Key key : keys) {
                outcomes.put(key.toString(), runner.run(launcher, key.toString(), LIMIT_FOR_A_KEY));
            }
            if (checkerIsNamed || !(experiments || common.namesKeys())) {
                outcomes.put(CHECKER, runner.run(checkerLauncher(build), CHECKER, LIMIT_FOR_A_KEY));
            }
        }
        Report report = BenchReport.of(outcomes, experiments);
        int status = reports.publish(report);
        if (charts != null) {
            ChartFiles.write(report, charts);
        }
        return status;
    }

    /** With no checker there, the benchmark would find this build's and compare it with itself. */
    private void requireChecker(Path path) throws IOException {
        try (URLClassLoader classes = new URLClassLoader(new URL[] {path.toUri().toURL()}, null)) {
            if (classes.findResource("io/latchwork/checker/Checker.class") == null) {
                throw new ParameterException(spec.commandLine(), path + " is no jar or class folder of the checker");
            }
        }
    }

    private List<String> checkerLauncher(Build build) throws IOException {
        List<String> launcher =
                build.java("benchmarks", "io.latchwork.bench.checker.CheckerBench", common.deep, Settings.DEFAULT_SEED);
        if (otherChecker != null) {
            launcher.add(1, "-D" + Settings.OTHER_CHECKER + "=" + otherChecker.toAbsolutePath());
        }
        return launcher;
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
