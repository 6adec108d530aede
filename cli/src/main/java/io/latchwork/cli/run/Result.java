package io.latchwork.cli.run;

import io.latchwork.kit.Trace;
import io.latchwork.kit.Verdict;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One check's result, as it appears in JSON.
 *
 * @param bounds what was covered, or in a line what went wrong
 * @param detail the counter-example, or a tool's own words
 * @param repeat the command that runs a check that did not pass again
 */
public record Result(
        String key,
        String harness,
        String name,
        Verdict verdict,
        String bounds,
        double seconds,
        @Nullable String detail,
        @Nullable Trace trace,
        @Nullable String repeat) {

    public Result with(Verdict newVerdict, String newBounds, double newSeconds) {
        return new Result(key, harness, name, newVerdict, newBounds, newSeconds, detail, trace, repeat);
    }

    /** Drops the commands that would repeat it, for a result of a scratch build that will be gone. */
    public Result withoutRepeat() {
        String rest = detail == null ? null : detail.replaceAll("\n+.*\\./latchwork replay .*", "");
        return new Result(key, harness, name, verdict, bounds, seconds, rest, trace, null);
    }

    /** Returns the words that tell this check from every other. */
    public String fullName() {
        return key + " " + harness + " " + name;
    }

    /** Returns the worst verdict. Nothing at all is no pass. */
    public static Verdict worst(Collection<Result> results) {
        return results.stream()
                .map(Result::verdict)
                .max(Comparator.naturalOrder())
                .orElse(Verdict.INCOMPLETE);
    }

    public static List<Result> having(Verdict verdict, Collection<Result> results) {
        return results.stream().filter(result -> result.verdict == verdict).toList();
    }
}
