package io.latchwork.cli.bugs;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.cli.Harness;
import io.latchwork.cli.Key;
import io.latchwork.cli.bugs.KnownBug.Check;
import io.latchwork.kit.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class KnownBugsTest {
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
}
