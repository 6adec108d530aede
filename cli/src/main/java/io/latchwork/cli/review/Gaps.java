package io.latchwork.cli.review;

import io.latchwork.cli.Harness;
import io.latchwork.cli.library.Classes;
import io.latchwork.cli.library.Coverage;
import io.latchwork.cli.mutants.Trial;
import io.latchwork.cli.mutants.Trial.Status;
import io.latchwork.cli.review.Warning.Kind;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Finds the parts of a change that the checks passed only because they never looked at them. */
record Gaps(Classes library, Coverage.Reach reach) {
    /** The kinds that keep a review from being green. */
    static final Set<Kind> KINDS = Set.of(
            Kind.NOT_EXECUTED,
            Kind.NO_CONCURRENT_CHECK,
            Kind.WRITE_NOT_RACED,
            Kind.MUTANTS_SURVIVE,
            Kind.MUTANTS_NOT_TRIED,
            Kind.CLAIM_CHANGED);

    List<Warning> in(ChangedFile file) throws IOException {
        String path = file.path();
        List<Warning> gaps = new ArrayList<>();
        List<Integer> changed = Coverage.linesWithCode(path, library, true).stream()
                .filter(file.added().keySet()::contains)
                .toList();
        List<Integer> unreached = changed.stream()
                .filter(line -> reach.checksAt(path, List.of(line)).isEmpty())
                .toList();
        if (!unreached.isEmpty()) {
            gaps.add(new Warning(
                    Kind.NOT_EXECUTED,
                    path,
                    "touches lines of " + file.name() + " that no check executed: " + join(unreached)));
        }
        // To construct an object is not to race on it.
        Set<Integer> inMethods = Coverage.linesWithCode(path, library, false);
        if (!library.hasSharedState(path) || inMethods.isEmpty()) {
            return gaps;
        }
        List<Integer> sequential = changed.stream()
                .filter(line -> inMethods.contains(line) && !unreached.contains(line) && !isRaced(path, List.of(line)))
                .toList();
        if (!isRaced(path, inMethods)) {
            gaps.add(new Warning(
                    Kind.NO_CONCURRENT_CHECK,
                    path,
                    "alters " + file.name() + ", which has shared state and is under no concurrent check"));
            return gaps;
        }
        Set<Integer> writing = library.linesThatWriteAField(path);
        List<Integer> writes = sequential.stream().filter(writing::contains).toList();
        List<Integer> others =
                sequential.stream().filter(line -> !writing.contains(line)).toList();
        if (!writes.isEmpty()) {
            gaps.add(new Warning(
                    Kind.WRITE_NOT_RACED,
                    path,
                    "touches lines of " + file.name() + " that write a field, and that no concurrent check executed: "
                            + join(writes)));
        }
        if (!others.isEmpty()) {
            gaps.add(new Warning(
                    Kind.NOT_RACED,
                    path,
                    "touches lines of " + file.name() + " that no concurrent check executed: " + join(others)));
        }
        return gaps;
    }

    /**
     * A line that can be changed with every check still passing is not checked, although it is executed. A mutant that
     * hangs a check is no such sign, since a review of it would not be green.
     */
    static List<Warning> among(List<Trial> mutants) {
        List<Trial> survivors = mutants.stream()
                .filter(trial -> trial.status() == Status.SURVIVED)
                .toList();
        List<Trial> untried = mutants.stream()
                .filter(trial -> trial.status() == Status.NOT_TRIED
                        || (trial.status() == Status.UNFINISHED && trial.check() == null))
                .toList();
        List<Warning> gaps = new ArrayList<>();
        gaps.addAll(byFile(survivors, Kind.MUTANTS_SURVIVE, "whose mutants no check catches"));
        gaps.addAll(byFile(untried, Kind.MUTANTS_NOT_TRIED, "whose mutants need a longer --budget"));
        return gaps;
    }

    private static List<Warning> byFile(List<Trial> mutants, Kind kind, String what) {
        Map<String, Set<Integer>> lines = new TreeMap<>();
        mutants.forEach(trial ->
                lines.computeIfAbsent(trial.file(), first -> new TreeSet<>()).add(trial.line()));
        return lines.entrySet().stream()
                .map(file -> new Warning(
                        kind,
                        file.getKey(),
                        "touches lines of " + Path.of(file.getKey()).getFileName() + " " + what + ": "
                                + join(file.getValue())))
                .toList();
    }

    private boolean isRaced(String file, Collection<Integer> lines) {
        return reach.checksAt(file, lines).stream()
                .anyMatch(check -> check.harness().equals(Harness.MODEL.toString()));
    }

    private static String join(Collection<Integer> lines) {
        return lines.stream().map(String::valueOf).collect(Collectors.joining(", "));
    }
}
