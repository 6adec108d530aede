package io.latchwork.spin;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import io.latchwork.kit.Settings;
import io.latchwork.protocol.Protocol;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A step or an invariant that is added to a class must be added to its model, and the other way round. */
class SharedNamesTest {
    private static final Path MODELS = Settings.checkout().resolve("specs/src/main/promela");
    private static final Path SOURCES = Settings.checkout().resolve("algorithms/src/main/java/io/latchwork");

    static List<String> keys() throws IOException {
        return list(MODELS).stream()
                .map(model -> model.getFileName().toString())
                .filter(key -> Files.isDirectory(SOURCES.resolve(key)))
                .toList();
    }

    @ParameterizedTest
    @MethodSource("keys")
    void modelAndCodeUseTheSameNames(String key) throws IOException {
        StringBuilder labelledClasses = new StringBuilder();
        for (Path file : list(SOURCES.resolve(key))) {
            String source = Files.readString(file);
            if (Pattern.compile("// [A-Z]\\d\\b").matcher(source).find()) {
                labelledClasses.append(source);
            }
        }
        String code = labelledClasses.toString();
        Set<String> modelSteps = new TreeSet<>();
        Set<String> modelInvariants = new TreeSet<>();
        for (String name : Protocol.namesIn(Settings.checkout(), key)) {
            Protocol protocol = Protocol.read(Settings.checkout(), key, name);
            protocol.steps().forEach(step -> step.labels().forEach(label -> modelSteps.add(label.substring(0, 2))));
            modelInvariants.addAll(protocol.invariantNames());
        }
        modelInvariants.remove("NoLostWakeup"); // said of every protocol that has sleepers
        Path byHand = MODELS.resolve(key).resolve("model.pml");
        if (Files.exists(byHand)) {
            modelSteps.addAll(find("STEP\\(\"([A-Z]\\d) ", Files.readString(byHand)));
            modelInvariants.addAll(find("(?:REQUIRE|ALWAYS)\\((\\w+),", Files.readString(byHand)));
        }

        Set<String> steps = find("// ([A-Z]\\d)\\b", code);
        assertEquals(steps, find("\\(([A-Z]\\d)\\)", code), "steps in the class comment");
        assertEquals(steps, modelSteps, "steps in the model");

        String invariants = String.join(" ", find("(?s)<b>Invariants\\.</b>(.*?)<p>", code));
        assertEquals(find("\\b([A-Z]\\w+)[:.]", invariants.replaceAll("\\b[A-Z][A-Z_\\d]+\\b", "")), modelInvariants);
    }

    private static List<Path> list(Path folder) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.sorted().toList();
        }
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
