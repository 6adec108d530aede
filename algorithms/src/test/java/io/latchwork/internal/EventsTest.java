package io.latchwork.internal;

import static io.latchwork.LockMode.SHARE;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import io.latchwork.LockWait;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The corners of the events, which real waits do not readily reach. */
class EventsTest {
    private static final List<String> TIMED = List.of("LWLockWait", "LockWait", "CommitWait", "Flush");

    private final Recording recording = new Recording();

    @TempDir
    Path directory;

    @AfterEach
    void closeTheRecording() {
        recording.close();
    }

    @Test
    void thereIsNoSpanForAnEventThatNobodyWants() {
        TIMED.forEach(name -> recording.disable("io.latchwork." + name));
        recording.start();
        assertNull(Events.beginLWLockWait());
        assertNull(Events.beginLockWait());
        assertNull(Events.beginCommitWait());
        assertNull(Events.beginFlush());
    }

    @Test
    @SuppressWarnings("deprecation") // JDK 17 has no threadId
    void logsThreadsAndBlockersAreNamed() throws IOException {
        start();
        Thread nameless = new Thread("");
        List<LockWait> sixteen = Collections.nCopies(16, new LockWait("a", "t", SHARE, "b", true));
        Events.endCommitWait(Events.beginCommitWait(), directory, 1, true, nameless);
        Events.endLockWait(Events.beginLockWait(), "a", "t", SHARE, sixteen, "granted");
        Events.endLWLockWait(Events.beginLWLockWait(), this, SHARE, Ending.INTERRUPTED, null);

        List<RecordedEvent> events = recorded();
        assertEquals(directory.toString(), only(events, "CommitWait").getString("log"));
        assertEquals("#" + nameless.getId(), only(events, "CommitWait").getString("leader"));
        assertEquals(
                "held by b, ".repeat(15) + "held by b", only(events, "LockWait").getString("blockers"));
        assertEquals("interrupted", only(events, "LWLockWait").getString("outcome"));
    }

    @Test
    void aFlushLastsFromItsBeginningUntilItReturns() throws IOException {
        start();
        Object flush = Events.beginFlush();
        Events.endCommitWait(Events.beginCommitWait(), directory, 1, true, null);
        Events.flushReturned(flush);
        Events.endLWLockWait(Events.beginLWLockWait(), this, SHARE, Ending.GRANTED, null);
        Events.endFlush(flush, directory, 0, 1, 1, null);

        List<RecordedEvent> events = recorded();
        List<Instant> times = List.of(
                only(events, "Flush").getStartTime(),
                only(events, "CommitWait").getStartTime(),
                only(events, "Flush").getEndTime(),
                only(events, "LWLockWait").getEndTime());
        assertEquals(times.stream().sorted().toList(), times);
    }

    @Test
    void aFlushThatNeverSaidThatItReturnedIsRecordedToo() throws IOException {
        start();
        Events.endFlush(Events.beginFlush(), directory, 3, 3, 0, new IOException("gone"));
        assertEquals("java.io.IOException: gone", only(recorded(), "Flush").getString("failure"));
    }

    private void start() {
        TIMED.forEach(name -> recording.enable("io.latchwork." + name).withThreshold(Duration.ZERO));
        recording.start();
    }

    /** Returns the events of this thread. */
    private List<RecordedEvent> recorded() throws IOException {
        Path file = directory.resolve("events.jfr");
        recording.dump(file);
        return RecordingFile.readAllEvents(file).stream()
                .filter(event -> event.getThread() != null
                        && Thread.currentThread()
                                .getName()
                                .equals(event.getThread().getJavaName()))
                .toList();
    }

    private static RecordedEvent only(List<RecordedEvent> events, String name) {
        List<RecordedEvent> found = events.stream()
                .filter(event -> event.getEventType().getName().equals("io.latchwork." + name))
                .toList();
        assertEquals(1, found.size(), name);
        return found.get(0);
    }
}
