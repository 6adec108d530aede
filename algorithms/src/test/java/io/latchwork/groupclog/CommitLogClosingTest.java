package io.latchwork.groupclog;

import static io.latchwork.groupclog.WatchedStore.PAGE;
import static io.latchwork.groupclog.XidStatus.COMMITTED;
import static io.latchwork.groupclog.XidStatus.IN_PROGRESS;
import static io.latchwork.testing.Refusals.assertRefused;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.latchwork.internal.FinalFailure;
import io.latchwork.internal.LostFileException;
import io.latchwork.testing.Background;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Closing and abandoning, and how they take turns with other calls. */
class CommitLogClosingTest {
    private interface Use {
        void of(CommitLog log) throws IOException;
    }

    /** A call that takes turns with the others, and the last thing that it asks of the store. */
    private record Chore(Use use, String lastCall) {}

    private static final List<Chore> CHORES = List.of(
            new Chore(CommitLog::checkpoint, "sync"),
            new Chore(log -> log.truncateBefore(1), "discardBefore 0"),
            new Chore(CommitLog::firstUnusedXid, "lastPage"),
            new Chore(CommitLog::close, "close"),
            new Chore(CommitLog::abandon, "close"));
    private static final List<Chore> NOT_CLOSING = CHORES.subList(0, 3);
    private static final List<Chore> CLOSING = CHORES.subList(3, 5);

    private WatchedStore store;

    private CommitLog logWithACommit() throws IOException {
        store = new WatchedStore();
        CommitLog log = store.open(1);
        log.setStatus(1, COMMITTED);
        store.newCalls();
        return log;
    }

    @Test
    void aClosedLogRefusesEveryUseAndLeavesItsStoreAlone() throws Exception {
        for (Chore closing : CLOSING) {
            CommitLog log = logWithACommit();
            log.truncateBefore(1);
            assertEquals("CommitLog[watched, from xid 1]", log.toString());
            store.newCalls();
            closing.use.of(log);
            boolean saves = closing.equals(CLOSING.get(0));
            assertEquals(saves ? List.of("write 0", "sync", "close") : List.of("close"), store.newCalls());
            assertEquals("CommitLog[watched, from xid 1, closed]", log.toString());
            for (Chore chore : NOT_CLOSING) {
                assertRefused(IllegalStateException.class, "closed", () -> chore.use.of(log));
            }
            assertRefused(IllegalStateException.class, "closed", () -> log.recoverCommit(0));
            assertRefused(IllegalStateException.class, "closed", () -> log.didCommit(1));
            Background.run(log::abandon).result();
            Background.run(log::close).result();
            assertEquals(List.of(), store.newCalls());
        }
    }

    @Test
    void checkpointsTruncationsAndClosingTakeTurns() throws Exception {
        for (Chore first : CHORES) {
            for (Chore second : CHORES) {
                CommitLog log = logWithACommit();
                Semaphore gate = store.holdNext(first.lastCall);
                Background<?> holder = Background.run(() -> first.use.of(log)).asleep();
                store.newCalls();
                Background<?> waiter = Background.run(() -> second.use.of(log)).asleep();
                assertEquals(List.of(), store.newCalls());
                if (NOT_CLOSING.contains(first)) {
                    assertEquals(COMMITTED, log.status(1));
                }
                gate.release();
                holder.result();
                if (CLOSING.contains(first) && NOT_CLOSING.contains(second)) {
                    assertInstanceOf(IllegalStateException.class, waiter.thrown());
                } else {
                    waiter.result();
                }
            }
        }
    }

    @Test
    void whoeverWaitsForACloseThatFailsFindsTheLogOpen() throws Exception {
        for (Chore chore : CHORES) {
            CommitLog log = logWithACommit();
            Semaphore gate = new Semaphore(0);
            store.beforeNext("write 0", () -> {
                gate.acquireUninterruptibly();
                throw new IOException("injected");
            });
            Background<?> close = Background.run(log::close).asleep();
            Background<?> waiter = Background.run(() -> chore.use.of(log)).asleep();
            gate.release();
            assertInstanceOf(IOException.class, close.thrown());
            waiter.result();
            log.close();
            assertEquals(chore.equals(CLOSING.get(1)) ? IN_PROGRESS : COMMITTED, store.stored(1));
        }
    }

    @Test
    void theStoreIsClosedOnlyAfterIoThatHasBegun() throws Exception {
        for (Chore closing : CLOSING) {
            CommitLog log = logWithACommit();
            Semaphore gate = store.holdNext("write 0");
            Background<?> evicts =
                    Background.run(() -> log.setStatus(PAGE, COMMITTED)).asleep();
            Background<?> close = Background.run(() -> closing.use.of(log)).asleep();
            assertFalse(store.newCalls().contains("close"));
            gate.release();
            close.result();
            assertInstanceOf(IllegalStateException.class, evicts.thrown(), "a change got in behind the last write");
        }
    }

    @Test
    void aStoreThatFailsToCloseHasHadItsTurnUnlessAnErrorStruck() throws IOException {
        for (Chore closing : CLOSING) {
            CommitLog log = logWithACommit();
            store.beforeNext("close", () -> {
                throw new OutOfMemoryError("injected");
            });
            assertRefused(OutOfMemoryError.class, "injected", () -> closing.use.of(log));
            store.failNext("close");
            assertRefused(IOException.class, "injected", () -> closing.use.of(log));
            store.newCalls();
            closing.use.of(log);
            assertEquals(List.of(), store.newCalls());
            assertRefused(IllegalStateException.class, "closed", () -> log.status(1));
        }
    }

    @Test
    void aFailedCloseLetsGoOnlyIfAnotherTryIsUseless() throws IOException {
        Path file = Path.of("0000");
        assertLetsGo(false, "write 0", new IOException());
        assertLetsGo(false, "write 0", LostFileException.missing(file, "moved"));
        assertLetsGo(true, "write 0", LostFileException.changed(file, "shortened"));
        assertLetsGo(true, "write 0", new IOException(new FinalFailure("the log has failed", null)));
        assertLetsGo(true, "sync", new IOException());
    }

    private void assertLetsGo(boolean letsGo, String call, IOException failure) throws IOException {
        CommitLog log = logWithACommit();
        store.beforeNext(call, () -> {
            throw failure;
        });
        store.failNext("close");
        assertSame(failure, assertThrows(IOException.class, log::close));
        assertEquals(letsGo, store.newCalls().contains("close"));
        assertEquals(letsGo ? 1 : 0, failure.getSuppressed().length);
        assertEquals(letsGo, log.toString().endsWith("closed]"));
        if (letsGo) {
            assertRefused(IllegalStateException.class, "closed", log::checkpoint);
        }
    }

    @Test
    void aClosedLogDoesNotAskItsWriteAheadLog() throws IOException {
        CommitLog.Builder builder = CommitLog.builder().logEnd(() -> {
            throw new AssertionError("that may be closed too");
        });
        CommitLog log = builder.open(PageStore.inMemory());
        log.close();
        assertRefused(IllegalStateException.class, "closed", () -> log.setStatus(1, COMMITTED, 5));
    }

    @Test
    void aReaderRefusesATruncationBeforeItAsksTheStore(@TempDir Path directory) throws IOException {
        try (CommitLog log = CommitLog.openReadOnly(directory)) {
            assertRefused(IOException.class, "read-only", () -> log.truncateBefore(0));
        }
    }
}
