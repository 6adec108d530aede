package io.latchwork.checker;

import io.latchwork.checker.execution.Bounds;
import io.latchwork.checker.execution.Ending;
import io.latchwork.checker.execution.Execution;
import io.latchwork.checker.execution.Observer;
import io.latchwork.checker.linearizable.Declaration;
import io.latchwork.checker.linearizable.Round;
import io.latchwork.checker.orderings.WeakenedClasses;
import io.latchwork.checker.report.Narrator;
import io.latchwork.checker.report.ReplayFile;
import io.latchwork.checker.search.Finding;
import io.latchwork.checker.search.Sample;
import io.latchwork.checker.search.Script;
import io.latchwork.checker.search.Tally;
import io.latchwork.checker.step.Fact;
import io.latchwork.checker.step.Fluke;
import io.latchwork.checker.step.Operation;
import java.io.IOException;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Records all that it takes to run a failed execution again, and runs it. */
final class Replay {
    static final String DIVERGED = "the code has diverged from the counter-example: ";

    private static final String AS_SAVED = " (on the schedule that an earlier run saved)";
    private static final String FOUND_AGAIN =
            " (found again by searching, since format 1 has the steps of an earlier checker)";
    private static final Duration TIME_TO_FIND_AGAIN = Duration.ofMinutes(10);
    private static final Duration NO_LIMIT = ChronoUnit.FOREVER.getDuration();

    private record Replayed(LoadedScenario scenario, LoadedScenario.Rerun rerun) {}

    private Replay() {}

    static ReplayFile record(Plan plan, LoadedScenario scenario, Bounds bounds, Script script, CounterExample story) {
        Map<String, Long> classes = scenario.loader.checksums();
        return new ReplayFile()
                .add(ReplayFile.Key.SCENARIO, List.of(plan.scenario))
                .add(ReplayFile.Key.CALL, plan.calls)
                .add(ReplayFile.Key.ARGUMENT, plan.arguments)
                .add(ReplayFile.Key.LINEARIZABLE, structureOf(plan))
                .add(ReplayFile.Key.ROUND, scenario.round == null ? List.of() : List.of(scenario.round.number))
                .add(ReplayFile.Key.BOUNDS, List.of(plan.describeModel()))
                .add(ReplayFile.Key.WEAKENED, WeakenedClasses.keysOf(plan.source))
                .add(ReplayFile.Key.UNFOLD, List.of(plan.unfolds))
                .add(ReplayFile.Key.CLASS_PATH, classPath(plan.source, classes.keySet()))
                .add(ReplayFile.Key.ALLOWED_RACE, plan.allowedRaces)
                .add(ReplayFile.Key.TOLERATE_RACES, plan.toleratesRaces ? List.of(true) : List.of())
                .add(ReplayFile.Key.LATE_TIMEOUTS, plan.lateTimeouts ? List.of(true) : List.of())
                .add(
                        ReplayFile.Key.SAMPLE,
                        plan.sample == null ? List.of() : List.of(plan.sample.executions(), plan.sample.seed()))
                .add(ReplayFile.Key.FLUKES, plan.flukes.entrySet())
                .add(ReplayFile.Key.DISK, plan.diskOptions())
                .add(ReplayFile.Key.CLOCK_JUMP, List.of(bounds.jumpNanos()))
                .add(
                        ReplayFile.Key.FACT,
                        scenario.facts.stream().map(Fact::toString).sorted().toList())
                .add(ReplayFile.Key.CLASS, classes.entrySet())
                .add(ReplayFile.Key.FAILURE, List.of(story.kind()))
                .addScript(script);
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

    /** Follows the newest counter-example that was saved for this very plan. Empty unless that fails again. */
    static Optional<Result> ofLastFailure(Plan plan) {
        long start = System.nanoTime();
        for (Path file : ReplayFile.savedIn(plan.replayDirectory, plan.scenario)) {
            try {
                ReplayFile saved = ReplayFile.read(file);
                if (isOf(saved, plan)) {
                    LoadedScenario.Rerun rerun = follow(saved, plan, false, plan.budget).rerun;
                    // A failure of another kind may be one that the search would not count, such as a tolerated race.
                    String kind = saved.only(ReplayFile.Key.FAILURE);
                    return Optional.ofNullable(rerun.story())
                            .filter(story -> story.kind().name().equals(kind))
                            .map(story -> {
                                Tally tally = new Tally();
                                tally.count(rerun.ending());
                                Duration elapsed = Duration.ofNanos(System.nanoTime() - start);
                                String reason = story.summary() + AS_SAVED;
                                return new Result(
                                        plan,
                                        tally,
                                        new Result.Seen(Set.of(), facts(saved), false, null),
                                        elapsed,
                                        Verdict.FAILED,
                                        reason,
                                        story,
                                        file.toAbsolutePath());
                            });
                }
            } catch (IllegalArgumentException | Unfinished unusable) {
                // It was only a short cut, and the search will find whatever it showed.
            }
        }
        return Optional.empty();
    }

    private static List<String> structureOf(Plan plan) {
        return plan.structure == null ? List.of() : plan.structure.lines();
    }

    private static boolean isOf(ReplayFile saved, Plan plan) {
        return saved.only(ReplayFile.Key.SCENARIO).equals(plan.scenario)
                && saved.all(ReplayFile.Key.CALL).equals(plan.calls)
                && saved.all(ReplayFile.Key.ARGUMENT).equals(plan.arguments)
                && saved.all(ReplayFile.Key.LINEARIZABLE).equals(structureOf(plan))
                && saved.all(ReplayFile.Key.BOUNDS).equals(List.of(plan.describeModel()));
    }

    private static Result run(ReplayFile saved, ClassLoader classFiles) {
        long start = System.nanoTime();
        Plan plan = planOf(saved, classFiles);
        Tally tally = new Tally();
        CounterExample story = null;
        String reason;
        try {
            Replayed replayed = saved.isOfFirstFormat() ? findAgain(saved, plan) : follow(saved, plan, true, NO_LIMIT);
            story = replayed.rerun.story();
            if (story == null) {
                reason = DIVERGED + describe(replayed.rerun.ending());
            } else {
                tally.count(replayed.rerun.ending());
                boolean same = story.kind().name().equals(saved.only(ReplayFile.Key.FAILURE));
                reason = (same ? "" : DIVERGED + "it now fails in another way: ") + story.summary();
                reason += saved.isOfFirstFormat() ? FOUND_AGAIN : "";
            }
            reason += changedClasses(saved, replayed.scenario);
        } catch (Unfinished e) {
            reason = String.valueOf(e.getMessage());
        }
        Verdict verdict = story == null ? Verdict.INCOMPLETE : Verdict.FAILED;
        return new Result(
                plan,
                tally,
                new Result.Seen(Set.of(), facts(saved), false, null),
                Duration.ofNanos(System.nanoTime() - start),
                verdict,
                reason,
                story,
                null);
    }

    private static Plan planOf(ReplayFile saved, ClassLoader classFiles) {
        Plan plan = new Plan(
                WeakenedClasses.withKeys(classFiles, saved.all(ReplayFile.Key.WEAKENED)),
                saved.only(ReplayFile.Key.SCENARIO));
        plan.budget = TIME_TO_FIND_AGAIN;
        plan.calls.addAll(saved.all(ReplayFile.Key.CALL));
        plan.arguments = saved.all(ReplayFile.Key.ARGUMENT);
        plan.toleratesRaces = !saved.all(ReplayFile.Key.TOLERATE_RACES).isEmpty();
        plan.lateTimeouts = !saved.all(ReplayFile.Key.LATE_TIMEOUTS).isEmpty();
        List<String> sample = saved.all(ReplayFile.Key.SAMPLE);
        plan.sample =
                sample.size() == 2 ? new Sample(Integer.parseInt(sample.get(0)), Long.parseLong(sample.get(1))) : null;
        List<String> structure = saved.all(ReplayFile.Key.LINEARIZABLE);
        plan.structure = structure.isEmpty() ? null : Declaration.parse(plan.scenario, structure);
        plan.unfolds = saved.all(ReplayFile.Key.UNFOLD).contains("true");
        saved.all(ReplayFile.Key.ALLOWED_RACE).stream()
                .filter(field -> !saved.isOfFirstFormat() || !field.startsWith("java.")) // those that the JDK intends
                .forEach(plan.allowedRaces::add);
        plan.setDiskOptions(saved.all(ReplayFile.Key.DISK));
        for (Fluke fluke : Fluke.values()) {
            saved.all(ReplayFile.Key.FLUKES).stream()
                    .filter(line -> line.startsWith(fluke + "="))
                    .forEach(line -> plan.flukes.put(fluke, Integer.valueOf(line.substring(line.indexOf('=') + 1))));
        }
        return plan;
    }

    private static Set<Fact> facts(ReplayFile saved) {
        return saved.all(ReplayFile.Key.FACT).stream().map(Fact::parse).collect(Collectors.toSet());
    }

    private static Replayed follow(ReplayFile saved, Plan plan, boolean showOutput, Duration limit) throws Unfinished {
        Set<Fact> facts = facts(saved);
        Bounds bounds = new Bounds(plan.flukes, Long.parseLong(saved.only(ReplayFile.Key.CLOCK_JUMP)));
        Round round = plan.structure == null
                ? null
                : new Exploration(plan, Observer.NONE).skipTo(Integer.parseInt(saved.only(ReplayFile.Key.ROUND)));
        LoadedScenario scenario = new LoadedScenario(plan, facts, round);
        return new Replayed(scenario, scenario.rerun(saved.script(), bounds, showOutput, limit));
    }

    /** Searches for the very failure that the file tells of, and only if there is none takes any other. */
    private static Replayed findAgain(ReplayFile saved, Plan plan) throws Unfinished {
        AtomicBoolean sawAnother = new AtomicBoolean();
        Exploration exploration = new Exploration(plan, (execution, ending) -> {
            boolean isAnother = ending instanceof Ending.Failure failure && !isToldOf(saved, execution, failure);
            sawAnother.compareAndSet(false, isAnother);
            return isAnother ? Ending.REDUNDANT : ending;
        });
        Finding finding = exploration.search();
        if (finding == null && sawAnother.get()) {
            exploration = new Exploration(plan, Observer.NONE);
            finding = exploration.search();
        }
        LoadedScenario.Rerun rerun = finding != null && finding.stop() instanceof Ending.Failure
                ? exploration.rerun(finding, true, NO_LIMIT)
                : new LoadedScenario.Rerun(finding == null ? Ending.REDUNDANT : finding.stop(), null);
        return new Replayed(exploration.scenario(), rerun);
    }

    private static boolean isToldOf(ReplayFile saved, Execution execution, Ending.Failure failure) {
        String summary = saved.summary();
        if (!Narrator.kindOf(failure).name().equals(saved.only(ReplayFile.Key.FAILURE))) {
            return false;
        }
        if (failure instanceof Ending.Thrown thrown && summary.contains(" threw ")) {
            return summary.endsWith(" threw "
                    + thrown.description().lines().findFirst().orElse("").strip());
        }
        if (failure instanceof Ending.Raced race && summary.startsWith("data race on ")) {
            return summary.replaceAll("#\\d+|\\[\\d+]", "").endsWith(" " + race.variable().kind);
        }
        return !(failure instanceof Ending.Stuck stuck)
                || summary.isEmpty()
                || stuck.threads().stream()
                        .map(execution::thread)
                        .allMatch(thread ->
                                thread.next().operation == Operation.JOIN || summary.contains(thread.startedAs()));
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
