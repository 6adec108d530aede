package io.latchwork.groupcommit;

import static io.latchwork.testing.Refusals.assertRefused;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.testing.Background;
import io.latchwork.testing.Background.Action;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** What a log asks of its storage, and what it does when that stalls or fails. */
class LogFileStorageTest {
    private static final int MOST_CALLS = 50;

    private final IOException fault = new IOException("injected");
    private final List<String> calls = new CopyOnWriteArrayList<>();
    private final Semaphore stall = new Semaphore(0);
    private volatile String stallsOnce = "";
    private volatile String failsOnce = "";

    private final Storage storage = new Storage() {
        @Override
        public void write(long position, byte[] bytes, int offset, int length) throws IOException {
            if (length > 0) {
                call("write", " " + position + "-" + (position + length));
            } else {
                assertTrue(++emptyWrites < MOST_CALLS, "it writes nothing, again and again");
            }
        }

        @Override
        public void sync() throws IOException {
            call("sync", "");
        }

        @Override
        public void requireInPlace(boolean lastChance) throws IOException {
            call("look", lastChance ? " at last" : "");
        }

        @Override
        public void close() throws IOException {
            call("close", "");
        }

        private int emptyWrites;
    };

    private void call(String verb, String detail) throws IOException {
        calls.add(verb + detail);
        assertTrue(calls.size() < MOST_CALLS, calls::toString);
        if (verb.equals(stallsOnce)) {
            stallsOnce = "";
            stall.acquireUninterruptibly();
        }
        if (verb.equals(failsOnce)) {
            failsOnce = "";
            throw fault;
        }
    }

    private LogFile log(int bufferBytes) {
        calls.clear();
        return new LogFile(storage, 10, new byte[bufferBytes]);
    }

    private void assertCalls(String... expected) {
        assertEquals(List.of(expected), calls);
        calls.clear();
    }

    private static List<Action> usesOf(LogFile log) {
        return List.of(
                () -> log.append(new byte[1]), () -> log.append(new byte[8]), log::sync, () -> log.preallocate(100));
    }

    @AfterEach
    void endAnyStall() {
        stall.release();
    }

    @Test
    void aBufferIsWrittenOnlyWhenARecordDoesNotFitOrAtASync() throws IOException {
        LogFile log = log(4);
        assertEquals(14, log.append(new byte[4]));
        assertEquals(14, log.append(new byte[0]));
        assertCalls();
        log.append(new byte[1]);
        log.append(new byte[3]);
        assertCalls("write 10-14");
        assertEquals(23, log.append(new byte[5]));
        assertCalls("write 14-18", "write 18-23");
        log.append(new byte[2]);
        assertEquals(25, log.sync());
        assertCalls("write 23-25", "sync", "look");
        log.append(new byte[1]);
        log.close();
        log.close();
        assertCalls("write 25-26", "sync", "look at last", "close");
    }

    @Test
    void aRangeOutsideTheArrayIsRefusedAndChangesNothing() throws IOException {
        LogFile log = log(0);
        assertThrows(IndexOutOfBoundsException.class, () -> log.append(new byte[2], 1, 2));
        assertEquals(11, log.append(new byte[2], 1, 1));
        assertCalls("write 10-11");
    }

    @Test
    void preallocationWritesOnlyWhereNothingIsYetAndThenSyncs() throws IOException {
        LogFile log = log(0);
        assertRefused(IllegalArgumentException.class, "negative: -1", () -> log.preallocate(-1));
        log.preallocate(0);
        assertCalls("sync", "look");
        log.preallocate(10_000);
        assertCalls("write 10-8202", "write 8202-10000", "sync", "look");
        assertEquals(15, log.append(new byte[5]));
        log.preallocate(10_001);
        assertCalls("write 10-15", "write 10000-10001", "sync", "look");
    }

    @Test
    void aLogOutlivesALackOfRoomForZerosAndAMissingName() throws IOException {
        LogFile log = log(0);
        failsOnce = "write";
        assertSame(fault, assertThrows(IOException.class, () -> log.preallocate(20)));
        failsOnce = "look";
        assertSame(fault, assertThrows(IOException.class, log::sync));
        calls.clear();
        log.append(new byte[1]);
        log.preallocate(20);
        assertCalls("write 10-11", "write 11-20", "sync", "look");
    }

    @Test
    void afterAFailureTheStorageIsOnlyClosed() throws IOException {
        for (String verb : List.of("write", "sync")) {
            for (int bufferBytes : List.of(0, 4)) {
                LogFile log = log(bufferBytes);
                failsOnce = verb;
                assertSame(fault, assertThrows(IOException.class, () -> {
                    log.append(new byte[2]);
                    log.sync();
                }));
                assertEquals(verb.equals("write") && bufferBytes == 0 ? 10 : 12, log.position());
                calls.clear();
                for (Action use : usesOf(log)) {
                    assertSame(
                            fault,
                            assertRefused(IOException.class, "final", use::run).getCause());
                }
                log.close();
                assertCalls("close");
            }
        }
    }

    @Test
    void aCloseThatFailsClosesAllTheSameAndNeverSyncsAgain() throws IOException {
        for (String verb : List.of("write", "sync", "look", "close")) {
            LogFile log = log(4);
            log.append(new byte[1]);
            failsOnce = verb;
            assertSame(fault, assertThrows(IOException.class, log::close));
            assertEquals("close", calls.get(calls.size() - 1));
            calls.clear();
            for (Action use : usesOf(log)) {
                assertRefused(IllegalStateException.class, "closed", use::run);
            }
            log.close();
            log.close();
            assertCalls("close"); // in case the first did not let go of the file
        }
    }

    @Test
    void thoseWhoWaitedForAWriteThatFailedAreRefused() throws Exception {
        LogFile log = log(1);
        log.append(new byte[1]);
        stallsOnce = "write";
        failsOnce = "write";
        Background<?> first = Background.waiting(() -> log.append(new byte[2]));
        List<Background<?>> behind =
                usesOf(log).stream().<Background<?>>map(Background::waiting).toList();
        stall.release();
        assertSame(fault, first.thrown());
        for (Background<?> call : behind) {
            assertSame(fault, call.thrown().getCause());
        }
        assertCalls("write 10-11");
    }

    @Test
    void thoseWhoWaitedForASyncThatFailedDoNotSyncAgain() throws Exception {
        LogFile log = log(0);
        stallsOnce = "sync";
        failsOnce = "sync";
        Background<?> first = Background.waiting(log::sync);
        Background<?> second = Background.waiting(log::sync);
        Background<?> closer = Background.waiting(log::close);
        stall.release();
        assertSame(fault, first.thrown());
        closer.result();
        Throwable refusal = second.thrown();
        assertTrue(refusal.getCause() == fault || refusal instanceof IllegalStateException, refusal::toString);
        assertCalls("sync", "close");
    }

    @Test
    void closeWaitsForACallInProgressAndSyncsWhatWasAppendedMeanwhile() throws Exception {
        for (String verb : List.of("sync", "look")) {
            LogFile log = log(4);
            stallsOnce = verb;
            Background<?> sync = Background.waiting(log::sync);
            Background<?> closer = Background.waiting(log::close);
            Background.run(() -> log.append(new byte[1])).result();
            stall.release();
            sync.result();
            closer.result();
            assertCalls("sync", "look", "write 10-11", "sync", "look at last", "close");
        }
        LogFile log = log(0);
        stallsOnce = "write";
        Background<?> append = Background.waiting(() -> log.append(new byte[1]));
        Background<?> closer = Background.waiting(log::close);
        assertCalls("write 10-11");
        stall.release();
        append.result();
        closer.result();
        assertCalls("sync", "look at last", "close");
    }

    @Test
    void aSecondCloseWaitsUntilTheFileIsClosed() throws Exception {
        LogFile log = log(0);
        stallsOnce = "close";
        Background<?> first = Background.waiting(log::close);
        Background<?> sync = Background.waiting(log::sync);
        Background<?> second = Background.waiting(log::close);
        stall.release();
        first.result();
        second.result();
        assertInstanceOf(IllegalStateException.class, sync.thrown());
        assertCalls("sync", "look at last", "close");
    }

    @Test
    void zerosNeverOverwriteARecordThatWasAppendedWhileTheyWaited() throws Exception {
        LogFile log = log(0);
        stallsOnce = "write";
        Background<?> append = Background.waiting(() -> log.append(new byte[2]));
        Background<?> zeros = Background.waiting(() -> log.preallocate(20));
        stall.release();
        append.result();
        zeros.result();
        assertCalls("write 10-12", "write 12-20", "sync", "look");
    }
}
