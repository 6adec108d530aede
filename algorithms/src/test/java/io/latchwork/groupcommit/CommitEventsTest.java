package io.latchwork.groupcommit;

import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import io.latchwork.groupcommit.SteppedCallers.Caller;
import io.latchwork.internal.OwnFlusher;
import io.latchwork.internal.Parker;
import io.latchwork.internal.Stopwatch;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CommitEventsTest {
    private final SteppedCallers callers = new SteppedCallers();

    /** Takes a second, reaches one position beyond what it is asked for, and goes backwards if that is 40. */
    private final class Device implements Flusher, OwnFlusher {
        @Override
        public long flush(long upTo) {
            callers.flush(upTo);
            callers.clock.passSeconds(1);
            return upTo == 40 ? 0 : upTo + 1;
        }

        @Override
        public Parker parker() {
            return callers;
        }

        @Override
        public Stopwatch stopwatch() {
            return callers.clock.stopwatch();
        }

        @Override
        public Object log() {
            return Path.of("journal");
        }
    }

    @Test
    void eventsSayWhatEachCallerAndFlushMet(@TempDir Path folder) throws Exception {
        GroupCommit commit = GroupCommit.builder(new Device()).noDelay().build();
        GroupCommit marker = GroupCommit.builder(upTo -> upTo).build();
        Path file = folder.resolve("events.jfr");
        try (Recording recording = new Recording()) {
            recording.enable("io.latchwork.CommitWait").withThreshold(Duration.ZERO);
            recording.enable("io.latchwork.Flush").withThreshold(Duration.ZERO);
            recording.start();
            Caller first = callers.start("first", () -> commit.awaitDurable(10));
            Caller covered = callers.start("covered", () -> commit.awaitDurable(11));
            Caller second = callers.start("second", () -> commit.awaitDurable(40));
            callers.onNextWakeUp(() -> assertDoesNotThrow(() -> marker.awaitDurable(1)));
            for (Caller caller : List.of(first, covered, second, second)) {
                caller.step();
            }
            recording.dump(file);
        } finally {
            callers.abandon();
        }

        List<RecordedEvent> all = RecordingFile.readAllEvents(file);
        String markerName = marker.toString().substring(0, marker.toString().indexOf('['));
        List<RecordedEvent> flushes = named("Flush", all);
        assertEquals(
                List.of("journal 0 11 2", markerName + " 0 1 1", "journal 11 11 1"),
                rows(flushes, "log", "from", "to", "commits"));
        assertEquals(
                new IOException("the flush did not advance: asked for 40, it returned 0 with 11 durable already")
                        .toString(),
                flushes.get(2).getString("failure"));
        assertFalse(
                flushes.get(0).getEndTime().isAfter(flushes.get(1).getStartTime()),
                "the time of a flush includes waking its followers");
        assertEquals(
                List.of(
                        "journal 10 true first",
                        "journal 11 true first",
                        "journal 40 false first",
                        markerName + " 1 true first"),
                rows(named("CommitWait", all), "log", "position", "durable", "leader"));
        assertEquals(Duration.ofSeconds(1), commit.statistics().flushTime());
    }

    private static List<RecordedEvent> named(String name, List<RecordedEvent> events) {
        return events.stream()
                .filter(event -> event.getEventType().getName().equals("io.latchwork." + name))
                .sorted(Comparator.comparing(RecordedEvent::getStartTime))
                .toList();
    }

    private static List<String> rows(List<RecordedEvent> events, String... fields) {
        return events.stream()
                .map(event -> Stream.of(fields)
                        .map(field -> String.valueOf(event.<Object>getValue(field)))
                        .collect(joining(" ")))
                .toList();
    }
}
