package io.latchwork.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.kit.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** An algorithm that is added must be added everywhere. */
class EveryKeyTest {
    private static final Path CHECKOUT = Settings.checkout();

    @Test
    void everyPackageOfTheLibraryIsAKey() throws IOException {
        assertEquals(
                Stream.concat(Stream.of("internal"), Stream.of(Key.values()).map(Key::toString))
                        .sorted()
                        .toList(),
                list("algorithms/src/main/java/io/latchwork").stream()
                        .filter(Files::isDirectory)
                        .map(folder -> folder.getFileName().toString())
                        .toList());
    }

    @ParameterizedTest
    @EnumSource
    void hasChecksInEveryHarnessThatItDoesNotLeaveToItsParts(Key key) throws IOException {
        for (Harness harness : Harness.values()) {
            String tests = harness.module + "/src/test/java/io/latchwork/" + key;
            boolean found = switch (harness) {
                case SPIN -> holds("specs/src/main/promela/" + key, "checks.json", "\"name\"");
                case PROOF -> holds("specs/src/main/promela/" + key, ".protocol", "invariant ");
                case PROPERTIES -> holds(tests, "Check.java", "@Property");
                case LINCHECK, MODEL -> holds(tests, "Check.java", "@Test");
                case JCSTRESS -> holds(tests, ".java", "@JCStressTest");
            };
            assertEquals(key.isCheckedBy(harness), found, "whether " + key + " has " + harness + " checks");
        }
    }

    @ParameterizedTest
    @EnumSource
    void hasABenchmark(Key key) throws IOException {
        assertTrue(holds("benchmarks/src/test/java/io/latchwork/" + key, "Comparisons.java", "watched()"));
    }

    private static boolean holds(String folder, String nameEnding, String text) throws IOException {
        for (Path file : list(folder)) {
            if (file.toString().endsWith(nameEnding) && Files.readString(file).contains(text)) {
                return true;
            }
        }
        return false;
    }

    private static List<Path> list(String folder) throws IOException {
        if (!Files.isDirectory(CHECKOUT.resolve(folder))) {
            return List.of();
        }
        try (Stream<Path> files = Files.list(CHECKOUT.resolve(folder))) {
            return files.sorted().toList();
        }
    }
}
