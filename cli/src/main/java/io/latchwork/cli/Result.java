package io.latchwork.cli;

import io.latchwork.kit.Verdict;
import java.util.Collection;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/**
 * One check's result, as it appears in JSON.
 *
 * @param bounds what was covered, or in a line what went wrong
 * @param detail the counter-example, or a tool's own words
 * @param repeat the command that runs a check that did not pass again
 */
record Result(
        String key,
        String harness,
        String name,
        Verdict verdict,
        String bounds,
        double seconds,
        @Nullable String detail,
        @Nullable String repeat) {

    Result with(Verdict newVerdict, String newBounds, double newSeconds) {
        return new Result(key, harness, name, newVerdict, newBounds, newSeconds, detail, repeat);
    }

    /** Returns the worst verdict. Nothing at all is no pass. */
    static Verdict worst(Collection<Result> results) {
        return results.stream()
                .map(Result::verdict)
                .max(Comparator.naturalOrder())
                .orElse(Verdict.INCOMPLETE);
    }
}
