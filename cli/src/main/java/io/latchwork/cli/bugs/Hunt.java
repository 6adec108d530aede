package io.latchwork.cli.bugs;

import io.latchwork.cli.report.Tone;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One bug's result, as it appears in JSON. A harness that is in none of the three lists was not run on it.
 *
 * @param missedBy the harnesses whose checks of the key all passed
 * @param unfinished the harnesses that found no counter-example, and did not finish either
 * @param wronglyNamed the checks that the patch names, and that were run and did not catch it
 * @param error why the bug is neither caught nor missed
 */
record Hunt(
        String key,
        String name,
        List<String> caughtBy,
        List<String> missedBy,
        List<String> unfinished,
        List<Catch> checks,
        List<String> wronglyNamed,
        double seconds,
        @Nullable String error) {

    /** A check that failed, with the first line of its counter-example. */
    record Catch(String harness, String name, String failure, double seconds) {}

    static Hunt error(String key, String name, String error) {
        return new Hunt(key, name, List.of(), List.of(), List.of(), List.of(), List.of(), 0, error);
    }

    Tone tone() {
        return error != null ? Tone.UNFINISHED : caughtBy.isEmpty() ? Tone.BAD : Tone.GOOD;
    }
}
