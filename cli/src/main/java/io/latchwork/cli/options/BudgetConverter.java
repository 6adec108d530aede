package io.latchwork.cli.options;

import java.time.Duration;
import java.time.format.DateTimeParseException;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads a time such as {@code 90s}, {@code 30m} or {@code 1h30m}. */
public final class BudgetConverter implements ITypeConverter<Duration> {
    public static final Duration LONGEST = Duration.ofDays(365);

    @Override
    public Duration convert(String text) {
        Duration budget;
        try {
            budget = Duration.parse("PT" + text.replace(" ", ""));
        } catch (DateTimeParseException e) {
            throw new TypeConversionException("'" + text + "' is not a budget; write it like 90s, 30m or 1h30m");
        }
        if (budget.isNegative() || budget.isZero() || budget.compareTo(LONGEST) > 0) {
            throw new TypeConversionException("a budget must be more than zero and at most a year, not '" + text + "'");
        }
        return budget;
    }
}
