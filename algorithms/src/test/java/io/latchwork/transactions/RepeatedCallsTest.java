package io.latchwork.transactions;

import static io.latchwork.groupclog.XidStatus.ABORTED;
import static io.latchwork.groupclog.XidStatus.COMMITTED;
import static io.latchwork.transactions.Durables.bytes;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.latchwork.DeadlockException;
import io.latchwork.groupclog.XidStatus;
import io.latchwork.transactions.HookedPages.Call;
import io.latchwork.transactions.Transactions.Transaction;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Calls that may be repeated after a failure of the commit log. The failed call must leave nothing behind. */
class RepeatedCallsTest {
    private static final long XIDS_ON_A_PAGE = 32_768;
    private static final int BUFFERS = 16;

    private interface Question {
        boolean hasCommitted(long xid) throws IOException;
    }

    @TempDir
    Path scratch;

    private final HookedPages pages = new HookedPages();
    /** Finished xids and subxids. Neighbours have different outcomes, so that a stale answer is a wrong one. */
    private final Map<Long, XidStatus> outcomes = new LinkedHashMap<>();

    private DurableTransactions<String> durable;

    @BeforeEach
    void makeHistory() throws IOException {
        durable = pages.beneath(Durables.small().commitLogBuffers(BUFFERS))
                .open(scratch.resolve("store"), 0, (xid, record) -> {});
        Transaction<String> writer = Durables.begin(durable);
        outcomes.put(writer.xid(), COMMITTED);
        Savepoint savepoint = writer.savepoint();
        outcomes.put(writer.xid(), ABORTED);
        savepoint.rollback();
        outcomes.put(writer.xid(), COMMITTED);
        writer.commitDurably(bytes("first"));
        try (Transaction<String> aborted = Durables.begin(durable)) {
            outcomes.put(aborted.xid(), ABORTED);
        }
    }

    @AfterEach
    void close() throws IOException {
        pages.recover();
        durable.close();
    }

    @Test
    void aStatusAndAPinAnswerAfterAFailedRead() throws IOException {
        failAndRepeat(xid -> durable.transactions().status(xid) == COMMITTED);
        try (Transaction<String> reader = Durables.begin(durable);
                PinnedSnapshot pin = reader.pin(reader.snapshot())) {
            failAndRepeat(pin::isVisible);
        }
        requireOutcomesAfterACrash(0, 1);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aTransactionAnswersAfterAFailedReadAndGoesOnToCommit(boolean inASavepoint) throws IOException {
        Transaction<String> transaction = Durables.begin(durable);
        if (inASavepoint) {
            transaction.savepoint();
        }
        long own = transaction.xid();
        var snapshot = transaction.snapshot();
        failAndRepeat(xid -> transaction.isVisible(xid, snapshot));
        failAndRepeat(xid -> awaitEnd(transaction, xid) == COMMITTED);
        transaction.commitDurably(bytes("second"));
        outcomes.put(own, COMMITTED);
        requireOutcomesAfterACrash(0, 2);
    }

    @Test
    void aCheckpointAnswersAfterAFailedRead() throws IOException {
        AtomicLong position = new AtomicLong();
        durable.checkpoint(checkpoint -> {
            failAndRepeat(checkpoint::includes);
            position.set(checkpoint.position());
        });
        requireOutcomesAfterACrash(position.get(), 0);
    }

    @Test
    void aCheckpointIsRepeatedInsideASavepoint() throws IOException {
        Transaction<String> transaction = Durables.begin(durable);
        transaction.savepoint();
        long own = transaction.xid();
        pages.failAt(Call.WRITE);
        assertThrows(IOException.class, () -> Durables.checkpoint(durable));
        pages.recover();
        long position = Durables.checkpoint(durable);
        transaction.commitDurably(bytes("second"));
        outcomes.put(own, COMMITTED);
        requireOutcomesAfterACrash(position, 1);
    }

    @Test
    void aRollbackIsRepeatedAndOnlyLaterChangesCommit() throws IOException {
        Transaction<String> transaction = Durables.begin(durable);
        outcomes.put(transaction.xid(), COMMITTED);
        Savepoint savepoint = transaction.savepoint();
        outcomes.put(transaction.xid(), ABORTED);
        assertSame(failTheNextRead(), assertThrows(IOException.class, savepoint::rollback));
        pages.recover();
        savepoint.rollback();
        assertNull(outcomes.put(transaction.xid(), COMMITTED), "a subxid was handed out twice");
        transaction.commitDurably(bytes("second"));
        requireOutcomesAfterACrash(0, 2);
    }

    private void failAndRepeat(Question question) throws IOException {
        for (Map.Entry<Long, XidStatus> outcome : outcomes.entrySet()) {
            long xid = outcome.getKey();
            assertSame(failTheNextRead(), assertThrows(IOException.class, () -> question.hasCommitted(xid)));
            pages.recover();
            assertEquals(outcome.getValue() == COMMITTED, question.hasCommitted(xid), "xid " + xid);
        }
    }

    /** Pushes the first page out of the cache, by reading others. */
    private IOException failTheNextRead() throws IOException {
        for (long page = 1; page <= 2 * BUFFERS; page++) {
            durable.transactions().statuses.status(page * XIDS_ON_A_PAGE);
        }
        return pages.failAt(Call.READ);
    }

    private void requireOutcomesAfterACrash(long savedUpTo, int replayed) throws IOException {
        Path crashed = Durables.copy(scratch.resolve("store"), scratch.resolve("crashed"));
        AtomicLong records = new AtomicLong();
        try (DurableTransactions<String> restarted =
                Durables.small().open(crashed, savedUpTo, (xid, record) -> records.incrementAndGet())) {
            assertEquals(replayed, records.get());
            for (DurableTransactions<String> run : List.of(durable, restarted)) {
                for (Map.Entry<Long, XidStatus> outcome : outcomes.entrySet()) {
                    assertEquals(outcome.getValue(), run.transactions().status(outcome.getKey()), outcome.toString());
                }
            }
        }
    }

    private static XidStatus awaitEnd(Transaction<String> transaction, long xid) throws IOException {
        try {
            return transaction.awaitEnd(xid);
        } catch (DeadlockException | InterruptedException e) {
            throw new AssertionError(e);
        }
    }
}
