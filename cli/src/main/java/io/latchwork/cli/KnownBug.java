package io.latchwork.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import picocli.CommandLine.TypeConversionException;

/** A patch under {@code algorithms/known-bugs/<key>/} that breaks an algorithm or its model. */
record KnownBug(Key key, String name, Path patch) {
    private static final String CAUGHT_BY = "Caught by:";

    static List<KnownBug> of(Key key, Path checkout) throws IOException {
        Path folder = checkout.resolve("algorithms/known-bugs").resolve(key.toString());
        if (!Files.isDirectory(folder)) {
            return List.of();
        }
        try (Stream<Path> files = Files.list(folder)) {
            return files.filter(file -> file.toString().endsWith(".patch"))
                    .sorted()
                    .map(file ->
                            new KnownBug(key, folder.relativize(file).toString().replaceFirst("\\.patch$", ""), file))
                    .toList();
        }
    }

    /** Returns the checks that the patch says catch it, from lines such as {@code Caught by: lincheck/name}. */
    Map<Harness, List<String>> namedChecks() throws IOException {
        Map<Harness, List<String>> checks = new LinkedHashMap<>();
        for (String line : Files.readAllLines(patch)) {
            if (!line.startsWith(CAUGHT_BY)) {
                continue;
            }
            for (String check : line.substring(CAUGHT_BY.length()).strip().split("[, ]+", -1)) {
                String[] parts = check.split("/", -1);
                if (parts.length != 2) {
                    throw new IOException("'" + check + "' after '" + CAUGHT_BY + "' is not HARNESS/CHECK");
                }
                try {
                    checks.computeIfAbsent(
                                    Choices.parse("harness", Harness.values(), parts[0]), harness -> new ArrayList<>())
                            .add(parts[1]);
                } catch (TypeConversionException e) {
                    throw new IOException(e.getMessage(), e);
                }
            }
        }
        return checks;
    }
}
