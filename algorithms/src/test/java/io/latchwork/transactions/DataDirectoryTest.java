package io.latchwork.transactions;

import static io.latchwork.testing.Refusals.assertRefused;
import static io.latchwork.transactions.Durables.begin;
import static io.latchwork.transactions.Durables.bytes;
import static io.latchwork.transactions.Durables.checkpoint;
import static io.latchwork.transactions.Durables.commit;
import static io.latchwork.transactions.Durables.copy;
import static io.latchwork.transactions.Durables.delete;
import static io.latchwork.transactions.Durables.open;
import static io.latchwork.transactions.Durables.replayed;
import static io.latchwork.transactions.Durables.small;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.groupclog.CommitLog;
import io.latchwork.groupclog.XidStatus;
import io.latchwork.testing.Stored;
import io.latchwork.transactions.Transactions.Transaction;
import io.latchwork.wal.WriteAheadLog;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DataDirectoryTest {
    private static final Path FORMAT_1 = Stored.folder("transactions/format-1");

    @TempDir
    Path scratch;

    private Path directory() {
        return scratch.resolve("store");
    }

    /** Leaves a checkpoint, a commit with a savepoint kept and one rolled back, an abort and an open transaction. */
    static long writeTheSample(DurableTransactions<String> durable) throws IOException {
        commit(durable, "saved");
        long position = checkpoint(durable);
        Transaction<String> tree = begin(durable);
        tree.xid();
        Savepoint savepoint = tree.savepoint();
        tree.xid();
        savepoint.rollback();
        tree.xid();
        tree.commitDurably(bytes("tree"));
        try (Transaction<String> aborted = begin(durable)) {
            aborted.xid();
        }
        commit(durable, "");
        begin(durable).xid();
        return position;
    }

    private static void assertHoldsTheSample(Path directory) throws IOException {
        assertEquals(List.of("2:tree", "6:"), replayed(directory, 34));
        try (DurableTransactions<String> durable = small().open(directory, 34, (xid, record) -> {})) {
            List<Long> committed = new ArrayList<>();
            for (long xid = 1; xid <= 7; xid++) {
                XidStatus status = durable.transactions().status(xid);
                assertTrue(status != XidStatus.IN_PROGRESS);
                if (status == XidStatus.COMMITTED) {
                    committed.add(xid);
                }
            }
            assertEquals(List.of(1L, 2L, 4L, 6L), committed);
            assertEquals(1 + 65_536, begin(durable).xid());
        }
    }

    @Test
    void aCrashKeepsTheCommitsAndSkipsEveryXid() throws IOException {
        try (DurableTransactions<String> durable = open(directory())) {
            assertEquals(34, writeTheSample(durable));
            assertHoldsTheSample(copy(directory(), scratch.resolve("crashed")));
        }
    }

    @Test
    void formatOneStillOpens() throws IOException {
        assertHoldsTheSample(copy(FORMAT_1, directory()));
    }

    @Test
    void xidsAndSubxidsAreReservedBeforeTheyAreShown() throws IOException {
        DurableTransactions.Builder<String> builder = small();
        builder.xidsAtOnce = 2;
        try (DurableTransactions<String> durable = builder.open(directory(), 0, (xid, record) -> {})) {
            Transaction<String> transaction = begin(durable);
            for (int crash = 0; crash < 5; crash++) {
                long shown = transaction.xid();
                try (DurableTransactions<String> restarted = open(copy(directory(), scratch.resolve("" + crash)))) {
                    assertTrue(begin(restarted).xid() > shown);
                }
                transaction.savepoint();
            }
        }
    }

    @Test
    void dataThatDoesNotMeetTheLogIsRefused() throws IOException {
        assertRefused(IOException.class, "missing", () -> replayed(directory(), 34));
        assertFalse(Files.exists(directory()));
        copy(FORMAT_1, directory());
        assertRefused(IOException.class, "what the last checkpoint saved is missing", () -> replayed(directory(), 0));
        assertRefused(IOException.class, "no record that ends there", () -> replayed(directory(), 35));
        assertRefused(IOException.class, "an older copy", () -> replayed(directory(), 1000));
        assertRefused(IllegalArgumentException.class, "negative", () -> replayed(directory(), -1));
        assertEquals(2, replayed(directory(), 34).size());
    }

    @Test
    void aLostPartIsRefused() throws IOException {
        try (DurableTransactions<String> durable = open(directory())) {
            commit(durable, "a");
        }
        for (String part : List.of(DataDirectory.LOG, DataDirectory.STATUSES, ControlFile.NAME)) {
            Path copy = copy(directory(), scratch.resolve("without " + part));
            delete(copy.resolve(part));
            assertRefused(IOException.class, part + ": missing", () -> open(copy));
            if (!part.equals(ControlFile.NAME)) {
                Files.createDirectory(copy.resolve(part));
                assertRefused(IOException.class, part + ": missing or emptied", () -> open(copy));
            }
        }
        delete(directory().resolve(DataDirectory.LOG));
        delete(directory().resolve(ControlFile.NAME));
        assertRefused(IOException.class, "takingOver", () -> open(directory()));
        try (DurableTransactions<String> durable = small().takingOver(40).open(directory(), 0, (xid, record) -> {})) {
            assertEquals(XidStatus.COMMITTED, durable.transactions().status(1));
            assertEquals(41, commit(durable, "b"));
        }
    }

    @Test
    void aDamagedOrLaterControlFileIsRefused() throws IOException {
        Path file = copy(FORMAT_1, directory()).resolve(ControlFile.NAME);
        byte[] intact = Files.readAllBytes(file);
        for (int index = 0; index < intact.length; index++) {
            byte[] damaged = intact.clone();
            damaged[index] ^= 2;
            Files.write(file, damaged);
            String cause = index >= 4 && index < 8 ? "reads only up to 1" : "damaged";
            assertRefused(IOException.class, cause, () -> replayed(directory(), 34));
            Files.write(file, Arrays.copyOf(intact, index));
            assertRefused(IOException.class, "damaged", () -> replayed(directory(), 34));
        }
    }

    @Test
    void aControlFileThatIsRemovedWhileOpenKeepsTheLogFromBeingDiscarded() throws IOException {
        DurableTransactions<String> durable = open(directory());
        commit(durable, "a");
        Path file = directory().resolve(ControlFile.NAME);
        Path aside = Files.move(file, scratch.resolve("aside"));
        assertRefused(IOException.class, "removed while it was open", () -> checkpoint(durable));
        assertRefused(IOException.class, "removed while it was open", durable::close);
        Files.move(aside, file);
        assertEquals(List.of("1:a"), replayed(directory(), 0));
    }

    @Test
    void aForeignRecordIsRefused() throws IOException {
        open(directory()).close();
        try (WriteAheadLog log = WriteAheadLog.open(directory().resolve(DataDirectory.LOG))) {
            log.append(bytes("not a record of a commit"));
        }
        assertRefused(IOException.class, "is not a commit", () -> open(directory()));
    }

    @Test
    void aSecondWriterAndAFailedRedoLoseNothing() throws IOException {
        try (DurableTransactions<String> durable = open(directory())) {
            assertRefused(IOException.class, "write-ahead log", () -> open(directory()));
            commit(durable, "a");
        }
        assertRefused(
                IOException.class,
                "mine",
                () -> small().open(directory(), 0, (xid, record) -> {
                    throw new IOException("mine");
                }));
        assertEquals(List.of("1:a"), replayed(directory(), 0));
    }

    /** The commit that the copy lacks has a lower xid than one that it has. */
    @Test
    void anOlderCommitLogIsRefusedOnceTheRecordsThatItLacksAreGone() throws IOException {
        Path statuses = directory().resolve(DataDirectory.STATUSES);
        Path older = scratch.resolve("older");
        long position;
        try (DurableTransactions<String> durable = open(directory())) {
            Transaction<String> slow = begin(durable);
            slow.xid();
            commit(durable, "fast");
            long first = checkpoint(durable);
            copy(statuses, older);
            slow.commitDurably(bytes("slow"));
            Path early = copy(directory(), scratch.resolve("early"));
            assertEquals(List.of("1:slow"), replayed(early, first));
            position = checkpoint(durable);
        }
        Path newer = Files.move(statuses, scratch.resolve("newer"));
        copy(older, statuses);
        for (int attempt = 0; attempt < 2; attempt++) {
            assertRefused(IOException.class, "pg_xact: an older copy", () -> replayed(directory(), position));
        }
        delete(statuses);
        Files.move(newer, statuses);
        assertEquals(List.of(), replayed(directory(), position));
    }

    @Test
    void aCommitLogThatWouldPassForNewIsRefused() throws IOException {
        Path statuses = copy(FORMAT_1, directory()).resolve(DataDirectory.STATUSES);
        Files.delete(statuses.resolve("latchwork.horizon"));
        Files.write(statuses.resolve("0000"), new byte[0]);
        assertRefused(IOException.class, "latchwork.horizon: missing", () -> replayed(directory(), 34));
        Files.createFile(statuses.resolve("latchwork.horizon"));
        Files.delete(statuses.resolve("0000"));
        for (int attempt = 0; attempt < 2; attempt++) {
            assertRefused(IOException.class, "pg_xact: missing or emptied", () -> replayed(directory(), 34));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"transactions.control", "pg_xact/transactions.control"})
    void aControlFileThatIsReplacedWhileOpenReservesNoMore(String name) throws IOException {
        DurableTransactions.Builder<String> builder = small();
        builder.xidsAtOnce = 1;
        DurableTransactions<String> durable = builder.open(directory(), 0, (xid, record) -> {});
        commit(durable, "a");
        Path file = directory().resolve(name);
        Files.move(Files.copy(file, scratch.resolve("copy")), file, StandardCopyOption.ATOMIC_MOVE);
        assertRefused(UncheckedIOException.class, "replaced while it was open", begin(durable)::xid);
        assertRefused(IOException.class, "replaced while it was open", () -> checkpoint(durable));
        assertRefused(IOException.class, "replaced while it was open", durable::close);
        assertEquals(List.of("1:a"), replayed(directory(), 0));
    }

    @ParameterizedTest
    @ValueSource(strings = {"transactions.control", "pg_xact/transactions.control"})
    void anOlderControlFileBringsNoXidBack(String name) throws IOException {
        open(directory()).close();
        byte[] older = Files.readAllBytes(directory().resolve(name));
        try (DurableTransactions<String> durable = open(directory())) {
            long shown = begin(durable).xid();
            Path crashed = copy(directory(), scratch.resolve("crashed"));
            Files.write(crashed.resolve(name), older);
            try (DurableTransactions<String> restarted = open(crashed)) {
                assertTrue(begin(restarted).xid() > shown);
            }
        }
    }

    @Test
    void evenWithBothControlFilesOlderNoXidOfTheLogComesBack() throws IOException {
        open(directory()).close();
        byte[] older = Files.readAllBytes(Controls.outerPath(directory()));
        try (DurableTransactions<String> durable = open(directory())) {
            long logged = commit(durable, "a");
            Path crashed = copy(directory(), scratch.resolve("crashed"));
            Files.write(Controls.outerPath(crashed), older);
            Files.write(Controls.innerPath(crashed), older);
            try (DurableTransactions<String> restarted = open(crashed)) {
                assertTrue(begin(restarted).xid() > logged);
            }
        }
    }

    @Test
    void aCheckpointBeforeTheFirstXidLowersNoReservation() throws IOException {
        try (DurableTransactions<String> durable = small().takingOver(40).open(directory(), 0, (xid, record) -> {})) {
            checkpoint(durable);
            assertTrue(ControlFile.read(Controls.innerPath(directory())).xidLimit() > 40);
        }
    }

    @Test
    void aLaterFormatIsNamedAlthoughItHasOtherParts() throws IOException {
        Path file = Controls.outerPath(Files.createDirectory(directory()));
        Files.write(file, new byte[] {'L', 'W', 'T', 'X', 0, 0, 0, 2});
        assertRefused(IOException.class, "of format 2", () -> open(directory()));
        assertEquals(List.of(ControlFile.NAME), List.of(directory().toFile().list()));
    }

    @ParameterizedTest
    @ValueSource(strings = {"transactions.control", "latchwork.horizon"})
    void aSmallFileThatTheCommitLogHasLostIsNamedAndNotMadeAnew(String name) throws IOException {
        Path file = copy(FORMAT_1, directory()).resolve(DataDirectory.STATUSES).resolve(name);
        Files.delete(file);
        assertRefused(IOException.class, file + ": missing", () -> replayed(directory(), 34));
        assertFalse(Files.exists(file));
    }

    @Test
    void whatAnUnfinishedFirstOpeningLeftIsOverwritten() throws IOException {
        Files.createDirectories(directory().resolve(DataDirectory.STATUSES));
        Files.write(Controls.innerPath(directory()), new byte[100]);
        Files.write(directory().resolve(ControlFile.NAME + ".new"), new byte[100]);
        try (DurableTransactions<String> durable = open(directory())) {
            assertEquals(1, commit(durable, "a"));
        }
    }

    @Test
    void takingOverSkipsTheXidsOfTheCommitLogAndCountsOnlyOnce() throws IOException {
        try (CommitLog statuses = CommitLog.open(directory().resolve(DataDirectory.STATUSES))) {
            statuses.setStatus(7, XidStatus.COMMITTED);
        }
        try (DurableTransactions<String> durable = small().takingOver(0).open(directory(), 0, (xid, record) -> {})) {
            assertEquals(XidStatus.COMMITTED, durable.transactions().status(7));
            assertEquals(8, commit(durable, "a"));
        }
        try (DurableTransactions<String> durable = small().takingOver(40).open(directory(), 0, (xid, record) -> {})) {
            assertEquals(9, commit(durable, "b"));
        }
    }
}
