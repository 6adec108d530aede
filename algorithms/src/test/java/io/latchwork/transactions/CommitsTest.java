package io.latchwork.transactions;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assertions.fail;

import io.latchwork.groupclog.CommitLog;
import io.latchwork.groupclog.XidStatus;
import io.latchwork.groupcommit.GroupCommit;
import io.latchwork.lockmanager.LockManager;
import io.latchwork.transactions.CommitFailedException.Outcome;
import io.latchwork.transactions.HookedPages.Call;
import io.latchwork.transactions.Transactions.Transaction;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

/** How a transaction ends on a log of the user's own, when it is cancelled or something has failed. */
class CommitsTest {
    private final HookedPages pages = new HookedPages();
    private final Transactions<String> system;

    CommitsTest() throws IOException {
        system = Transactions.start(
                LockManager.<String>builder().build(),
                GroupCommit.builder(upTo -> upTo).build(),
                CommitLog.builder().open(pages),
                0);
    }

    private Transaction<String> reader() throws IOException {
        return system.connect("client").begin();
    }

    private Transaction<String> writer() throws IOException {
        Transaction<String> writer = reader();
        writer.xid();
        return writer;
    }

    @Test
    void aCommitThatTheCommitLogCannotRecordIsUnknownAndNotCounted() throws IOException {
        IOException failure = pages.failAt(Call.READ);
        CommitFailedException unknown = assertThrows(CommitFailedException.class, () -> writer().commit(xid -> xid));
        assertEquals("the outcome of xid 1 is unknown until recovery: " + failure, unknown.getMessage());
        assertEquals(Outcome.UNKNOWN, unknown.outcome());
        assertSame(failure, unknown.getCause());
        assertCounts(0, 0);
    }

    @Test
    void anAbortThatTheCommitLogCannotRecordIsAnAbortAllTheSame() throws IOException {
        IOException failure = pages.failAt(Call.READ);
        assertSame(failure, assertThrows(IOException.class, writer()::close));
        pages.recover();
        assertEquals(XidStatus.ABORTED, system.status(1));
        writer().commit(xid -> xid);
        assertCounts(1, 1);
    }

    @Test
    void aRefusedCommitAlsoReportsThatItsAbortWasNotRecorded() throws IOException {
        Transaction<String> cancelled = writer();
        Transaction<String> late = writer();
        assertTrue(cancelled.cancel());
        IOException failure = pages.failAt(Call.READ);
        CommitFailedException refusal = assertAborted(cancelled);
        assertInstanceOf(TransactionCancelledException.class, refusal.getCause());
        assertEquals(List.of(failure), List.of(refusal.getSuppressed()));
        Throwable stop = stop();
        refusal = assertAborted(late);
        assertEquals(
                "xid 2 is aborted, because an earlier commit has an unknown outcome: " + stop, refusal.getMessage());
        assertSame(stop, refusal.getCause());
        assertEquals(List.of(failure), List.of(refusal.getSuppressed()));
        assertCounts(0, 2);
    }

    @Test
    void aReaderCanBeCancelledButHasNothingToLoseInAStop() throws IOException {
        Transaction<String> cancelled = reader();
        assertTrue(cancelled.cancel());
        assertEquals(0, assertAborted(cancelled).getSuppressed().length);
        Transaction<String> reader = reader();
        stop();
        reader.commit(xid -> fail("a reader logs nothing"));
        assertEquals(List.of(), system.activity());
    }

    /** A serialized failure holds the name of its outcome. */
    @Test
    void theOutcomesKeepTheirNames() {
        assertEquals(List.of(Outcome.valueOf("ABORTED"), Outcome.valueOf("UNKNOWN")), List.of(Outcome.values()));
    }

    private Throwable stop() throws IOException {
        Transaction<String> failing = writer();
        return assertThrows(
                        CommitFailedException.class,
                        () -> failing.commit(xid -> {
                            throw new IOException("the disk is gone");
                        }))
                .getCause();
    }

    private static CommitFailedException assertAborted(Transaction<String> transaction) {
        CommitFailedException refusal =
                assertThrows(CommitFailedException.class, () -> transaction.commit(xid -> fail("logged")));
        assertEquals(Outcome.ABORTED, refusal.outcome());
        return refusal;
    }

    private void assertCounts(long commits, long aborts) {
        TransactionStatistics counts = system.statistics();
        assertEquals(List.of(commits, aborts), List.of(counts.commits(), counts.aborts()));
    }
}
