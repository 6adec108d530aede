package io.latchwork.checker;

import io.latchwork.checker.report.ReplayFile;
import io.latchwork.checker.schedule.Ending;
import io.latchwork.checker.schedule.Move;
import io.latchwork.checker.schedule.Request.Fluke;
import java.io.IOException;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Records all that it takes to run a failed execution again, and runs it. */
final class Replay {
    private static final String DIVERGED = "the code has diverged from the counter-example: ";

    private Replay() {}

    static ReplayFile record(Plan plan, LoadedScenario scenario, List<Move> schedule, CounterExample story) {
        Map<String, Long> classes = scenario.loader.checksums();
        return new ReplayFile()
                .add(ReplayFile.Key.SCENARIO, List.of(plan.scenario))
                .add(ReplayFile.Key.ARGUMENT, plan.arguments)
                .add(ReplayFile.Key.CLASS_PATH, classPath(plan.source, classes.keySet()))
                .add(ReplayFile.Key.ALLOWED_RACE, plan.allowedRaces)
                .add(ReplayFile.Key.ALLOWED_RACE, scenario.setup.intendedJdkRaces())
                .add(ReplayFile.Key.FLUKES, plan.flukes.entrySet())
                .add(ReplayFile.Key.SHARING_INITIALIZER, scenario.setup.sharingInitializers())
                .add(ReplayFile.Key.CLASS, classes.entrySet())
                .add(ReplayFile.Key.FAILURE, List.of(story.kind()))
                .addMoves(schedule);
    }

    static Result run(Path file, @Nullable ClassLoader classFiles) {
        try {
            ReplayFile saved = ReplayFile.read(file);
            if (classFiles != null) {
                return run(saved, classFiles);
            }
            try (URLClassLoader recorded = new URLClassLoader(urls(saved.all(ReplayFile.Key.CLASS_PATH)), null)) {
                return run(saved, recorded);
            }
        } catch (IllegalArgumentException | IOException e) {
            throw new IllegalArgumentException("cannot replay " + file + ": " + e.getMessage(), e);
        }
    }

    private static Result run(ReplayFile saved, ClassLoader classFiles) {
        Plan plan = new Plan(classFiles, saved.only(ReplayFile.Key.SCENARIO));
        plan.arguments = saved.all(ReplayFile.Key.ARGUMENT);
        plan.allowedRaces.addAll(saved.all(ReplayFile.Key.ALLOWED_RACE));
        for (Fluke fluke : Fluke.values()) {
            saved.all(ReplayFile.Key.FLUKES).stream()
                    .filter(line -> line.startsWith(fluke + "="))
                    .forEach(line -> plan.flukes.put(fluke, Integer.valueOf(line.substring(line.indexOf('=') + 1))));
        }
        Tally tally = new Tally();
        LoadedScenario scenario = new LoadedScenario(plan);
        scenario.setup.sharingInitializers().addAll(saved.all(ReplayFile.Key.SHARING_INITIALIZER));
        LoadedScenario.Rerun rerun;
        try {
            rerun = scenario.rerun(saved.moves(), true, ChronoUnit.FOREVER.getDuration());
        } catch (LoadedScenario.Unfinished e) {
            return new Result(plan, tally, Verdict.INCOMPLETE, String.valueOf(e.getMessage()), null, null);
        }
        String changes = changedClasses(saved, scenario);
        CounterExample story = rerun.story();
        if (story == null) {
            return new Result(
                    plan, tally, Verdict.INCOMPLETE, DIVERGED + describe(rerun.ending()) + changes, null, null);
        }
        tally.failed();
        boolean same = story.kind().name().equals(saved.only(ReplayFile.Key.FAILURE));
        String reason = (same ? "" : DIVERGED + "it now fails in another way: ") + story.summary() + changes;
        return new Result(plan, tally, Verdict.FAILED, reason, story, null);
    }

    private static String describe(Ending ending) {
        if (ending instanceof Ending.Diverged diverged) {
            return diverged.detail();
        }
        return ending instanceof Ending.GaveUp gaveUp ? gaveUp.reason() : "its schedule no longer leads to a failure";
    }

    private static String changedClasses(ReplayFile saved, LoadedScenario scenario) {
        List<String> then = saved.all(ReplayFile.Key.CLASS);
        List<String> changed = scenario.loader.checksums().entrySet().stream()
                .filter(now -> !then.contains(now.toString()))
                .map(Map.Entry::getKey)
                .filter(name -> then.stream().anyMatch(line -> line.startsWith(name + "=")))
                .toList();
        return changed.isEmpty() ? "" : " (changed since it was saved: " + String.join(", ", changed) + ")";
    }

    /** The folders and jars that the classes came from, which a class loader need not otherwise reveal. */
    private static Set<String> classPath(ClassLoader source, Set<String> classes) {
        Set<String> entries = new LinkedHashSet<>();
        for (String name : classes) {
            URL resource = source.getResource(name.replace('.', '/') + ".class");
            String root = resource == null ? "" : resource.toString();
            if (root.startsWith("jar:file:")) {
                entries.add(root.substring("jar:".length(), root.indexOf("!/")));
            } else if (root.startsWith("file:")) {
                long depth = name.chars().filter(c -> c == '.').count();
                entries.add(root.replaceFirst("([^/]*/){" + depth + "}[^/]*$", ""));
            }
        }
        return entries;
    }

    private static URL[] urls(List<String> entries) throws IOException {
        List<URL> urls = new ArrayList<>();
        for (String entry : entries) {
            if (!entry.matches("file:/([^/]|//).*")) {
                throw new IllegalArgumentException("its class path has " + entry + ", which is not a local file");
            }
            urls.add(URI.create(entry).toURL());
        }
        return urls.toArray(URL[]::new);
    }
}
