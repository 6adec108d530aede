package io.latchwork.cli.options;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine.TypeConversionException;

/** Picks from a fixed set of names, in any letter case. */
public final class Choices {
    private Choices() {}

    public static <T> T parse(String what, T[] valid, String text) {
        return Stream.of(valid)
                .filter(choice -> choice.toString().equalsIgnoreCase(text.strip()))
                .findFirst()
                .orElseThrow(
                        () -> new TypeConversionException("unknown " + what + " '" + text + "'; the valid ones are "
                                + Stream.of(valid).map(Object::toString).collect(Collectors.joining(", "))));
    }

    /** Returns the chosen ones once each and in their usual order, or all if none was chosen. */
    public static <T> List<T> orAll(List<T> chosen, T[] all) {
        return Stream.of(all)
                .filter(choice -> chosen.isEmpty() || chosen.contains(choice))
                .toList();
    }
}
