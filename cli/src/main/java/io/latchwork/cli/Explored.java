package io.latchwork.cli;

import io.latchwork.checker.Result;
import io.latchwork.kit.Verdict;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A result of {@code explore} or {@code replay}, as it appears in JSON.
 *
 * @param reason why it did not pass, in a line
 * @param detail the counter-example
 * @param replay the file in which that is saved
 */
record Explored(
        String name,
        Verdict verdict,
        String bounds,
        List<String> outcomes,
        long executions,
        double seconds,
        @Nullable String reason,
        @Nullable String detail,
        @Nullable String replay) {
    static Explored of(String name, Result result) {
        return new Explored(
                name,
                Verdict.valueOf(result.verdict().name()),
                result.bounds(),
                List.copyOf(result.outcomes()),
                result.executions(),
                result.elapsed().toMillis() / 1000.0,
                result.reason().isEmpty() ? null : result.reason(),
                result.counterExample().map(Object::toString).orElse(null),
                result.replayFile().map(Path::toString).orElse(null));
    }
}
