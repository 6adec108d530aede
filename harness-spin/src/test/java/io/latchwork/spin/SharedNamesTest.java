package io.latchwork.spin;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import io.latchwork.kit.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A step or an invariant that is added to a class must be added to its model, and the other way round. */
class SharedNamesTest {
    @ParameterizedTest
    @CsvSource({"lwlock, LWLock", "waituntilfree, WaitUntilFree", "groupcommit, GroupCommit"})
    void modelAndCodeUseTheSameNames(String key, String className) throws IOException {
        String code = read("algorithms/src/main/java/io/latchwork/" + key + "/" + className + ".java");
        String model = read("specs/src/main/promela/" + key + "/model.pml");

        Set<String> steps = find("// ([A-Z]\\d)\\b", code);
        assertEquals(steps, find("\\(([A-Z]\\d)\\)", code), "steps in the class comment");
        assertEquals(steps, find("(?:STEP\\(\"|client %d: )([A-Z]\\d) ", model), "steps in the model");

        String invariants =
                find("(?s)<b>Invariants\\.</b>(.*?)<p>", code).iterator().next();
        assertEquals(
                find("\\b([A-Z]\\w+)[:.]", invariants.replaceAll("\\b([A-Z]\\d|WOKEN)\\b", "")),
                find("(?:REQUIRE|ALWAYS)\\((\\w+),", model));
    }

    private static String read(String file) throws IOException {
        return Files.readString(Settings.checkout().resolve(file));
    }

    private static Set<String> find(String pattern, String text) {
        Set<String> found = Pattern.compile(pattern)
                .matcher(text)
                .results()
                .map(match -> match.group(1))
                .collect(Collectors.toCollection(TreeSet::new));
        assertFalse(found.isEmpty(), pattern);
        return found;
    }
}
