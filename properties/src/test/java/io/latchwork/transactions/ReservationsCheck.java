package io.latchwork.transactions;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.groupclog.XidStatus;
import io.latchwork.kit.Checked;
import io.latchwork.kit.Verdict;
import io.latchwork.lockmanager.LockManager;
import io.latchwork.transactions.Transactions.Transaction;
import io.latchwork.wal.WriteAheadLog;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A call of {@code xid()} that cannot write a control file, then the same call again, and then a crash. */
class ReservationsCheck {
    /** What the transaction does before the call that fails, and what it does before it repeats that. */
    private record History(String before, String between) {}

    private static final List<History> HISTORIES = List.of(
            new History("", ""),
            new History("", "savepoint"),
            new History("savepoint", ""),
            new History("savepoint", "release"),
            new History("xid savepoint", ""),
            new History("xid savepoint", "rollback"),
            new History("xid savepoint", "savepoint release"),
            new History("savepoint xid savepoint", ""),
            new History("savepoint xid rollback", ""));

    @Test
    void anXidIsReservedAlsoWhenItsCallIsRepeated(@TempDir Path scratch) throws IOException {
        for (History history : HISTORIES) {
            for (boolean outer : new boolean[] {true, false}) {
                Path run = Files.createTempDirectory(scratch, "run");
                Path directory = run.resolve("store");
                try (DurableTransactions<String> durable = open(directory)) {
                    durable.connect("first").begin().xid(); // takes the one that the opening has reserved
                    Steps steps = new Steps(durable.connect("client").begin());
                    steps.take(history.before());
                    failToReserve(
                            steps.transaction, outer ? Controls.outerPath(directory) : Controls.innerPath(directory));
                    steps.take(history.between());
                    long xid = steps.transaction.xid();
                    assertEquals(xid, steps.transaction.xid(), history.toString());
                    requireReserved(xid, copy(directory, run.resolve("crashed")), history);
                    steps.transaction.commitDurably(new byte[0]);
                    assertEquals(XidStatus.COMMITTED, durable.transactions().status(xid), history.toString());
                }
            }
        }
        Checked.within(Verdict.SAMPLED, HISTORIES.size() + " histories, with a failure of either control file");
    }

    private static final class Steps {
        final Transaction<String> transaction;
        private Savepoint latest;

        Steps(Transaction<String> transaction) {
            this.transaction = transaction;
        }

        void take(String steps) throws IOException {
            for (String step : steps.split(" ", -1)) {
                switch (step) {
                    case "xid" -> transaction.xid();
                    case "savepoint" -> latest = transaction.savepoint();
                    case "rollback" -> latest.rollback();
                    case "release" -> latest.release();
                    default -> assertEquals("", step);
                }
            }
        }
    }

    /** A file that is out of its place fails the write. Its old bytes are put back, as if the write had been lost. */
    private static void failToReserve(Transaction<String> transaction, Path file) throws IOException {
        byte[] before = Files.readAllBytes(file);
        Path aside = Files.move(file, file.resolveSibling("aside"));
        assertThrows(UncheckedIOException.class, transaction::xid);
        Files.move(Files.write(aside, before), file);
    }

    private static void requireReserved(long xid, Path crashed, History history) throws IOException {
        for (Path file : List.of(Controls.outerPath(crashed), Controls.innerPath(crashed))) {
            assertTrue(ControlFile.read(file).xidLimit() > xid, "XidsAreNeverReused: " + file + " after " + history);
        }
        try (DurableTransactions<String> restarted = open(crashed)) {
            assertTrue(restarted.connect("client").begin().xid() > xid, "XidsAreNeverReused after " + history);
            assertEquals(XidStatus.ABORTED, restarted.transactions().status(xid), history.toString());
        }
    }

    /** Each xid needs a reservation of its own. */
    private static DurableTransactions<String> open(Path directory) throws IOException {
        DurableTransactions.Builder<String> builder = DurableTransactions.builder(
                        LockManager.<String>builder().maxBackends(2).build())
                .log(WriteAheadLog.builder().segmentBytes(256));
        builder.xidsAtOnce = 1;
        return builder.open(directory, 0, (xid, record) -> {});
    }

    /** A copy of an open directory is what a killed process leaves. */
    private static Path copy(Path from, Path to) throws IOException {
        try (Stream<Path> files = Files.walk(from)) {
            for (Path file : files.toList()) {
                Files.copy(file, to.resolve(from.relativize(file)));
            }
        }
        return to;
    }
}
