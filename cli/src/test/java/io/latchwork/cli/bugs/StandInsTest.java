package io.latchwork.cli.bugs;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.cli.Harness;
import io.latchwork.cli.Key;
import io.latchwork.cli.library.LibraryCopy;
import io.latchwork.kit.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A check that puts a stand-in for a shipped class cannot see a bug in that class, so another check has to. */
class StandInsTest {
    private static final Path CHECKOUT = Settings.checkout();
    private static final Pattern INTERFACE = Pattern.compile("\\binterface (\\w+)");

    @Test
    void everyShippedClassThatCanBeSwappedHasAKnownBug() throws IOException {
        List<Path> library = sources(LibraryCopy.ALGORITHMS);
        List<String> seams = new ArrayList<>();
        for (Path file : library) {
            INTERFACE.matcher(Files.readString(file)).results().forEach(match -> seams.add(match.group(1)));
        }
        Pattern standsBehindASeam = Pattern.compile(seams.stream()
                .collect(Collectors.joining("|", "\\b(?:class|record) [^{;*]*\\bimplements [^{;]*\\b(", ")\\b")));
        Set<String> swappable = new TreeSet<>();
        for (Path file : library) {
            if (standsBehindASeam.matcher(Files.readString(file)).find()) {
                swappable.add(CHECKOUT.relativize(file).toString());
            }
        }
        assertTrue(swappable.stream().anyMatch(file -> file.endsWith("/SystemParker.java")), swappable::toString);

        for (Key key : Key.values()) {
            for (KnownBug bug : KnownBug.of(key, CHECKOUT)) {
                if (bug.namedChecks().stream().anyMatch(check -> check.harness() != Harness.SPIN)) {
                    bug.touchedFiles().forEach(swappable::remove);
                }
            }
        }
        assertEquals(Set.of(), swappable, "no known bug shows that a check runs these");
    }

    private static List<Path> sources(String folder) throws IOException {
        try (Stream<Path> files = Files.walk(CHECKOUT.resolve(folder))) {
            return files.filter(file -> file.toString().endsWith(".java")).toList();
        }
    }
}
