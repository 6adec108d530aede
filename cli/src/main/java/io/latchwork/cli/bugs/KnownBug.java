package io.latchwork.cli.bugs;

import io.latchwork.cli.Harness;
import io.latchwork.cli.Key;
import io.latchwork.cli.library.LibraryCopy;
import io.latchwork.cli.options.Choices;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.TypeConversionException;

/** A patch under {@code algorithms/known-bugs/<key>/} that breaks an algorithm or its model. */
public record KnownBug(Key key, String name, Path patch) {
    public static final String FOLDER = "algorithms/known-bugs";

    private static final String CAUGHT_BY = "Caught by:";

    record Check(Harness harness, String name) {
        @Override
        public String toString() {
            return harness + "/" + name;
        }
    }

    public static List<KnownBug> of(Key key, Path checkout) throws IOException {
        Path folder = checkout.resolve(FOLDER).resolve(key.toString());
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
    List<Check> namedChecks() throws IOException {
        List<Check> checks = new ArrayList<>();
        for (String line : linesAfter(CAUGHT_BY)) {
            for (String check : line.split("[, ]+", -1)) {
                String[] parts = check.split("/", -1);
                if (parts.length != 2) {
                    throw new IOException("'" + check + "' after '" + CAUGHT_BY + "' is not HARNESS/CHECK");
                }
                try {
                    checks.add(new Check(Choices.parse("harness", Harness.values(), parts[0]), parts[1]));
                } catch (TypeConversionException e) {
                    throw new IOException(e.getMessage(), e);
                }
            }
        }
        return checks;
    }

    List<String> touchedFiles() throws IOException {
        return linesAfter("+++ b/").stream()
                .map(file -> file.replaceFirst("\t.*", ""))
                .toList();
    }

    /** Returns whether the harness reads anything that the patch changes. The model harness reads Java and protocols. */
    boolean isVisibleTo(Harness harness) throws IOException {
        return key.isCheckedBy(harness)
                && touchedFiles().stream().anyMatch(file -> switch (harness) {
                    case SPIN -> file.startsWith(LibraryCopy.MODELS);
                    case PROOF -> file.endsWith(LibraryCopy.PROTOCOL);
                    case MODEL -> file.endsWith(LibraryCopy.PROTOCOL) || file.startsWith(LibraryCopy.ALGORITHMS);
                    default -> file.startsWith(LibraryCopy.ALGORITHMS);
                });
    }

    private List<String> linesAfter(String start) throws IOException {
        return Files.readAllLines(patch).stream()
                .filter(line -> line.startsWith(start))
                .map(line -> line.substring(start.length()).strip())
                .toList();
    }
}
