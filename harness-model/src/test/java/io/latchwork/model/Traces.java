package io.latchwork.model;

import io.latchwork.checker.CounterExample;
import io.latchwork.kit.Settings;
import io.latchwork.kit.Trace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Turns a counter-example into the form that the command draws, with the text of each step's line. */
final class Traces {
    private final Map<String, List<Path>> filesByName = new HashMap<>();

    private Traces() {
        for (Path root : List.of(
                Settings.sources().resolve("algorithms/src/main/java"),
                Settings.checkout().resolve("harness-model/src/test/java"))) {
            try (Stream<Path> files = Files.walk(root)) {
                files.forEach(file -> filesByName
                        .computeIfAbsent(file.getFileName().toString(), first -> new ArrayList<>())
                        .add(file));
            } catch (IOException e) {
                // The steps are then drawn without their lines.
            }
        }
    }

    static Trace of(CounterExample example) {
        Traces sources = new Traces();
        List<Trace.Step> steps = new ArrayList<>();
        for (CounterExample.Step step : example.steps()) {
            Integer staleFrom = step.staleFrom().isPresent() ? step.staleFrom().getAsInt() - 1 : null;
            String line = sources.line(step.source());
            steps.add(new Trace.Step(step.thread(), action(step), step.source(), line, staleFrom));
        }
        return new Trace(example.threads(), steps);
    }

    private static String action(CounterExample.Step step) {
        return (step.action() + " " + step.location()).strip()
                + (step.read().isEmpty() ? "" : " = " + step.read())
                + (step.written().isEmpty() ? "" : " := " + step.written())
                + (step.mode().isEmpty() ? "" : " (" + step.mode() + ")")
                + (step.racing() ? "  RACE" : "");
    }

    /** Returns the text at a place such as {@code LWLock.java:120}, or nothing if that is not certain. */
    private String line(String place) {
        String[] parts = place.split(":", -1);
        List<Path> files = filesByName.getOrDefault(parts[0], List.of());
        if (files.size() != 1 || !place.matches(".*:[1-9]\\d*")) {
            return "";
        }
        try (Stream<String> lines = Files.lines(files.get(0))) {
            return lines.skip(Long.parseLong(parts[1]) - 1)
                    .findFirst()
                    .orElse("")
                    .strip();
        } catch (IOException e) {
            return "";
        }
    }
}
