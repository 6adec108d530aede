package io.latchwork.checker;

import io.latchwork.checker.search.Team;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.Duration;
import java.util.Locale;

/** Says on standard error how a long search is getting on. */
final class Progress {
    private static final Duration FIRST_LINE = Duration.ofSeconds(3);
    private static final Duration LONGEST_PAUSE = Duration.ofMinutes(1);

    private final String scenario;
    private Duration nextLine = FIRST_LINE;

    Progress(Plan plan) {
        scenario = plan.title();
    }

    long nanosUntilNextLine(Duration elapsed) {
        return nextLine.minus(elapsed).toNanos();
    }

    /** The pauses double up to a minute, so that a search of hours does not fill a log. */
    void show(Team.Report report, Duration elapsed) {
        nextLine = elapsed.plus(elapsed.compareTo(LONGEST_PAUSE) < 0 ? elapsed : LONGEST_PAUSE);
        System.err.println(line(scenario, report.tally().executions(), report.fractionDone(), elapsed));
    }

    static String line(String scenario, long executions, double fractionDone, Duration elapsed) {
        String line = String.format(
                Locale.ROOT,
                "%s: %,d executions in %d s, %,.0f a second",
                scenario,
                executions,
                elapsed.toSeconds(),
                executions * 1e9 / elapsed.toNanos());
        if (executions == 0 || fractionDone <= 0) {
            return line + ", total not yet known";
        }
        BigDecimal total = new BigDecimal(executions / fractionDone, new MathContext(2, RoundingMode.UP));
        return line
                + String.format(
                        Locale.ROOT, total.doubleValue() < 1e15 ? ", of roughly %,.0f" : ", of roughly %.1e", total);
    }
}
