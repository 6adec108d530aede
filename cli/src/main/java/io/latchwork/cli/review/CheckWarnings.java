package io.latchwork.cli.review;

import io.latchwork.cli.bugs.KnownBug;
import io.latchwork.cli.review.Warning.Kind;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Finds where a change takes something away from the checks. It reads their text, so it is a hint and no proof. */
final class CheckWarnings {
    private static final Pattern COMMENT = Pattern.compile("(?ms)^\\s*//[^\n]*|/\\*.*?\\*/");
    private static final Pattern CHECK = Pattern.compile(
            "(?s)@(?:Test|ParameterizedTest|Property|Example|JCStressTest)\\b.*?\\b(?:void|class) (\\w+)\\s*(?:[({]|extends)"
                    + "|\"name\":\\s*\"(\\w+)\"");
    private static final Pattern DEMAND = Pattern.compile(
            "\\b(?:assert\\w*|require|REQUIRE|ALWAYS|goals?|AssertionError)\\(|\\bltl \\w|\\b(?:invariant|check|progress) \\w+:|\"[\\w: ]+ \\| [\\w: |]+\"");
    private static final Pattern NUMBER = Pattern.compile("(?<![\\w.])\\d[\\d_]*(?:\\.\\d+)?");

    private CheckWarnings() {}

    static List<Warning> in(Change change) {
        // A check that only moved to another file of its package is still there.
        Set<String> kept = change.files().stream()
                .flatMap(file -> checks(file.after()).stream().map(name -> folder(file) + name))
                .collect(Collectors.toSet());
        List<Warning> warnings = new ArrayList<>();
        for (ChangedFile file : change.files()) {
            if (file.deleted() && file.path().startsWith(KnownBug.FOLDER + "/")) {
                warnings.add(new Warning(Kind.KNOWN_BUG_LOST, file.path(), "removes the known bug " + file.name()));
            }
            if (Impact.holdsChecks(file.path())) {
                removals(file, kept, warnings);
                loweredBounds(file, warnings);
            }
        }
        return warnings;
    }

    private static void removals(ChangedFile file, Set<String> kept, List<Warning> warnings) {
        List<String> gone = checks(file.before()).stream()
                .filter(name -> !kept.contains(folder(file) + name))
                .toList();
        gone.forEach(name -> warnings.add(
                new Warning(Kind.CHECK_REMOVED, file.path(), "removes the check " + name + " from " + file.name())));
        int fewer = find(DEMAND, file.before(), MatchResult::group).size()
                - find(DEMAND, file.after(), MatchResult::group).size();
        if (fewer > 0 && gone.isEmpty() && !file.deleted()) {
            warnings.add(new Warning(
                    Kind.CHECK_REMOVED,
                    file.path(),
                    "removes " + fewer + " of the assertions, goals or scenarios in " + file.name()));
        }
    }

    /** Pairs a line that went with one that came if only their numbers differ. */
    private static void loweredBounds(ChangedFile file, List<Warning> warnings) {
        List<String> unpaired = new ArrayList<>(file.removed().values());
        for (Map.Entry<Integer, String> added : file.added().entrySet()) {
            String now = added.getValue();
            unpaired.stream()
                    .filter(old -> shape(old).equals(shape(now)))
                    .findFirst()
                    .ifPresent(old -> {
                        unpaired.remove(old);
                        if (isLower(numbers(now), numbers(old))) {
                            String message = "may lower a bound at " + file.name() + ":" + added.getKey() + ": `"
                                    + old.strip() + "` becomes `" + now.strip() + "`";
                            warnings.add(new Warning(Kind.BOUND_LOWERED, file.path(), message));
                        }
                    });
        }
    }

    private static boolean isLower(List<BigDecimal> now, List<BigDecimal> old) {
        return IntStream.range(0, Math.min(now.size(), old.size()))
                .anyMatch(index -> now.get(index).compareTo(old.get(index)) < 0);
    }

    private static String shape(String line) {
        return NUMBER.matcher(line.strip()).replaceAll("#");
    }

    private static List<BigDecimal> numbers(String line) {
        return find(NUMBER, line, number -> new BigDecimal(number.group().replace("_", "")));
    }

    private static List<String> checks(String text) {
        return find(CHECK, text, match -> match.group(match.group(1) != null ? 1 : 2));
    }

    private static <T> List<T> find(Pattern pattern, String text, Function<MatchResult, T> what) {
        return pattern.matcher(COMMENT.matcher(text).replaceAll(""))
                .results()
                .map(what)
                .toList();
    }

    private static String folder(ChangedFile file) {
        return file.path().substring(0, file.path().length() - file.name().length());
    }
}
