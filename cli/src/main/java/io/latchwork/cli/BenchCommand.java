package io.latchwork.cli;

import io.latchwork.kit.JsonLines;
import io.latchwork.kit.Measurement;
import io.latchwork.kit.Settings;
import io.latchwork.kit.Verdict;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(name = "bench", description = "Measures each algorithm against its peers. Run nothing else meanwhile.")
@SuppressWarnings("NullAway.Init") // picocli fills in the fields
final class BenchCommand implements Callable<Integer> {
    private static final Duration LIMIT_FOR_A_KEY = Duration.ofHours(1);

    @Spec
    CommandSpec spec;

    @Mixin
    CommonOptions common;

    @Mixin
    JsonOption json;

    private final List<Measurement> measurements = new ArrayList<>();

    @Override
    public Integer call() throws IOException, InterruptedException {
        Build build = Build.ofCheckout();
        List<String> incomplete = new ArrayList<>();
        try (Scratch scratch = new Scratch(build.checkout())) {
            for (Key key : common.keys()) {
                if (!measure(key, build, scratch)) {
                    incomplete.add(key.toString());
                }
            }
        }
        String machine =
                "Java " + Runtime.version() + ", " + Runtime.getRuntime().availableProcessors() + " cores, "
                        + System.getProperty("os.name") + " " + System.getProperty("os.arch");
        Table table = new Table(60, List.of("key", "case", "against", "ratio", "95% interval", "target"));
        measurements.forEach(measurement -> table.add(row(measurement)));
        PrintWriter out = spec.commandLine().getOut();
        out.println("\n" + table + "Above 1 is faster. " + machine + ".");
        incomplete.forEach(key -> out.println("INCOMPLETE " + key + ": its benchmarks did not finish"));
        json.write(Map.of("results", measurements, "incomplete", incomplete, "machine", machine));
        return incomplete.isEmpty() ? 0 : Verdict.INCOMPLETE.exitStatus();
    }

    private boolean measure(Key key, Build build, Scratch scratch) throws IOException, InterruptedException {
        PrintWriter progress = spec.commandLine().getErr();
        progress.println("measuring " + key);
        Path folder = scratch.newFolder();
        Path resultFile = folder.resolve("measurements.jsonl");
        Path log = folder.resolve("output.log");
        List<String> command = build.java("benchmarks", "io.latchwork.bench.Bench", common.deep, Settings.DEFAULT_SEED);
        command.addAll(List.of(resultFile.toString(), key.toString()));
        Process process = scratch.start(new ProcessBuilder(command).directory(folder.toFile()), log);
        JsonLines<Measurement> results = new JsonLines<>(resultFile, Measurement.class);
        int before = measurements.size();
        boolean ended = Scratch.watch(process, LIMIT_FOR_A_KEY, () -> {
            for (Measurement measurement : results.readNew()) {
                measurements.add(measurement);
                progress.println("  " + measurement.name() + ": " + figure(measurement.ratio()) + " times "
                        + measurement.peer());
            }
        });
        boolean finished = ended && process.exitValue() == 0 && measurements.size() > before;
        if (!finished) {
            progress.println(Scratch.tail(log));
        }
        return finished;
    }

    static List<String> row(Measurement measured) {
        Double target = measured.target();
        String standing = target == null
                ? ""
                : figure(target)
                        + (measured.low() >= target ? " met" : measured.high() < target ? " MISSED" : " inconclusive");
        return List.of(
                measured.key(),
                measured.name(),
                measured.peer(),
                figure(measured.ratio()),
                figure(measured.low()) + " to " + figure(measured.high()),
                standing);
    }

    private static String figure(double ratio) {
        return String.format(Locale.ROOT, "%.2f", ratio);
    }
}
