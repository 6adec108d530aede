package io.latchwork.kit;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JUnitHarnessTest {
    private static Map<String, Verdict> verdicts(String... names) {
        List<Event> events = new ArrayList<>();
        JUnitHarness.run(new Request(Path.of("unused"), "sample", List.of(names)), events::add);
        Map<String, Verdict> verdicts = events.stream()
                .filter(event -> event.kind() == Event.Kind.FINISHED)
                .collect(Collectors.toMap(Event::name, Event::verdict));
        assertEquals(
                verdicts.keySet(),
                events.stream()
                        .takeWhile(event -> event.kind() == Event.Kind.PLANNED)
                        .map(Event::name)
                        .collect(Collectors.toSet()));
        return verdicts;
    }

    @Test
    void onlyACheckThatRanAndSaidWhatItCoveredPasses() {
        assertEquals(
                Map.of(
                        "passes", Verdict.BOUNDED,
                        "failsAfterItsClaim", Verdict.FAILED,
                        "claimsNothing", Verdict.INCOMPLETE,
                        "crashes", Verdict.INCOMPLETE,
                        "aborts", Verdict.INCOMPLETE,
                        "isSkipped", Verdict.INCOMPLETE),
                verdicts());
    }

    @Test
    void namesSelectChecksInAnyCase() {
        assertEquals(Map.of("passes", Verdict.BOUNDED), verdicts("PASSES"));
    }

    @Test
    void aDeepCheckRunsByNameOrUnderDeep() {
        assertEquals(Map.of("takesLong", Verdict.COMPLETE), verdicts("takesLong"));
        System.setProperty(Settings.DEEP, "true");
        try {
            assertEquals(Verdict.COMPLETE, verdicts().get("takesLong"));
        } finally {
            System.clearProperty(Settings.DEEP);
        }
    }

    @Test
    void aUnitTestRunsUnderTheNameOfItsClass() {
        List<Event> events = new ArrayList<>();
        String name = "JUnitHarnessTest.aHalfWrittenEventWaitsForItsEnd";
        JUnitHarness.run(new Request(Path.of("unused"), "kit", List.of(name)), events::add);
        assertEquals(
                List.of(
                        Event.planned(name),
                        Event.started(name),
                        Event.finished(name, Verdict.SAMPLED, "a unit test", "")),
                events);
    }

    @Test
    void namedChecksRunInTheOrderOfTheirNames() {
        for (List<String> names : List.of(List.of("passes", "crashes"), List.of("crashes", "passes"))) {
            List<Event> events = new ArrayList<>();
            JUnitHarness.run(new Request(Path.of("unused"), "sample", names), events::add);
            events.removeIf(event -> event.kind() != Event.Kind.STARTED);
            assertEquals(names, events.stream().map(Event::name).toList());
        }
    }

    @Test
    void aHalfWrittenEventWaitsForItsEnd(@TempDir Path folder) throws IOException {
        Path file = folder.resolve("events");
        JsonLines<Event> reader = new JsonLines<>(file, Event.class);
        assertEquals(List.of(), reader.readNew());
        Event event = Event.finished("name", Verdict.FAILED, "bounds", "two\nlines");
        new JsonLines<>(file, Event.class).append(event);
        String line = Files.readString(file);
        Files.writeString(file, line.substring(0, 10), StandardOpenOption.APPEND);
        assertEquals(List.of(event), reader.readNew());
        Files.writeString(file, line.substring(10), StandardOpenOption.APPEND);
        assertEquals(List.of(event), reader.readNew());
    }
}
