package io.latchwork.cli.bench;

import static io.latchwork.cli.report.Figures.figure;

import io.latchwork.cli.run.Scratch;
import io.latchwork.kit.JsonLines;
import io.latchwork.kit.Measurement;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs the benchmarks of one key, or of the checker, in a process of their own. */
public record BenchRunner(Scratch scratch, PrintWriter progress) {
    /** What was measured, and why the rest was not. */
    public record Outcome(
            List<Measurement> measurements, @Nullable String problem, String output) {}

    /** The launcher is the command that starts a main class of the benchmarks. */
    public Outcome run(List<String> launcher, String key, Duration limit) throws IOException, InterruptedException {
        if (limit.isNegative()) {
            return new Outcome(List.of(), "the budget ran out before they started", "");
        }
        progress.println("measuring " + key);
        Path folder = scratch.newFolder();
        Path resultFile = folder.resolve("measurements.jsonl");
        Path log = folder.resolve("output.log");
        List<String> command = new ArrayList<>(launcher);
        command.addAll(List.of(resultFile.toString(), key));
        Process process = scratch.start(new ProcessBuilder(command).directory(folder.toFile()), log);
        JsonLines<Measurement> results = new JsonLines<>(resultFile, Measurement.class);
        List<Measurement> measurements = new ArrayList<>();
        boolean ended = Scratch.watch(process, limit, () -> {
            for (Measurement measurement : results.readNew()) {
                measurements.add(measurement);
                progress.println("  " + measurement.name() + ": " + figure(measurement.ratio()) + " times "
                        + measurement.peer());
            }
        });
        if (!ended) {
            return new Outcome(measurements, "their time, " + limit.toSeconds() + " s, ran out", "");
        }
        if (process.exitValue() != 0 || measurements.isEmpty()) {
            String problem = process.exitValue() != 0 ? "they exited with status " + process.exitValue() : "none ran";
            return new Outcome(measurements, problem, Scratch.tail(log));
        }
        return new Outcome(measurements, null, "");
    }

    public static String machine() {
        return "Java " + Runtime.version() + ", " + Runtime.getRuntime().availableProcessors() + " cores, "
                + System.getProperty("os.name") + " " + System.getProperty("os.arch");
    }
}
