package io.latchwork.cli.bugs;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.cli.Harness;
import io.latchwork.cli.Key;
import io.latchwork.cli.bugs.KnownBug.Check;
import io.latchwork.kit.Settings;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class KnownBugsTest {
    private static final Pattern CHECK =
            Pattern.compile("@(?:Test|ParameterizedTest|Property|Example)\\b.*?void (\\w+)", Pattern.DOTALL);

    @ParameterizedTest
    @EnumSource
    void everyHarnessHasABugToCatchInEveryKey(Key key) throws IOException {
        List<KnownBug> bugs = KnownBug.of(key, Settings.checkout());
        Set<Harness> named = EnumSet.noneOf(Harness.class);
        for (KnownBug bug : bugs) {
            assertTrue(Files.readString(bug.patch()).startsWith("Breaks: "), bug.name());
            assertFalse(bug.namedChecks().isEmpty(), bug.name());
            for (Check check : bug.namedChecks()) {
                assertTrue(bug.isVisibleTo(check.harness()), bug.name() + " names " + check);
                named.add(check.harness());
            }
        }
        assertEquals(Stream.of(Harness.values()).filter(key::isCheckedBy).toList(), List.copyOf(named));
        assertTrue(bugs.size() >= 3, "a key has at least three known bugs");
    }

    /** JCStress is left out, since a test with more actors than the machine has cores cannot be seen to fail. */
    @ParameterizedTest
    @EnumSource
    void everyCheckIsNamedByABugAndEveryNameIsACheck(Key key) throws IOException {
        for (Harness harness : List.of(Harness.PROPERTIES, Harness.LINCHECK, Harness.MODEL)) {
            Set<String> named = new TreeSet<>();
            for (KnownBug bug : KnownBug.of(key, Settings.checkout())) {
                bug.namedChecks().stream()
                        .filter(check -> check.harness() == harness)
                        .forEach(check -> named.add(check.name()));
            }
            if (harness == Harness.PROPERTIES) {
                named.removeAll(unitTests(key));
            }
            assertEquals(checks(key, harness), named, "the " + harness + " checks after 'Caught by:' in " + key);
        }
    }

    /** A bug may name one of these as a check of the properties, but they need not be named. */
    private static Set<String> unitTests(Key key) throws IOException {
        Set<String> names = new TreeSet<>();
        Path folder = Settings.checkout().resolve("algorithms/src/test/java/io/latchwork/" + key);
        try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, "*Test.java")) {
            for (Path file : files) {
                String type = file.getFileName().toString().replace(".java", "");
                CHECK.matcher(Files.readString(file))
                        .results()
                        .forEach(match -> names.add(type + "." + match.group(1)));
            }
        }
        return names;
    }

    private static Set<String> checks(Key key, Harness harness) throws IOException {
        Set<String> names = new TreeSet<>();
        if (key.isCheckedBy(harness)) {
            Path folder = Settings.checkout().resolve(harness.module + "/src/test/java/io/latchwork/" + key);
            try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, "*Check.java")) {
                for (Path file : files) {
                    CHECK.matcher(Files.readString(file)).results().forEach(match -> names.add(match.group(1)));
                }
            }
        }
        return names;
    }
}
