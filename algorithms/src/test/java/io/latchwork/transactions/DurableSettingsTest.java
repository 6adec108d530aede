package io.latchwork.transactions;

import static io.latchwork.testing.Refusals.assertRefused;
import static io.latchwork.transactions.Durables.checkpoint;
import static io.latchwork.transactions.Durables.commit;
import static io.latchwork.transactions.Durables.replayed;
import static io.latchwork.transactions.Durables.small;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;

import io.latchwork.lockmanager.LockManager;
import io.latchwork.wal.WatchedDirectory;
import io.latchwork.wal.WriteAheadLog;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DurableSettingsTest {
    @TempDir
    Path directory;

    private static LockManager<String> locksFor(int clients) {
        return LockManager.<String>builder().maxBackends(clients).build();
    }

    @Test
    void theDefaultsOpenADirectoryThatCountsItsWork() throws IOException {
        try (DurableTransactions<String> durable = DurableTransactions.open(directory, 0, (xid, record) -> {})) {
            assertEquals("DurableTransactions[" + directory + "]", durable.toString());
            commit(durable, "a");
            assertEquals(checkpoint(durable), durable.logStatistics().bytesFlushed());
            assertEquals(1, durable.commitLogStatistics().pagesWritten());
        }
        assertEquals(List.of(), replayed(directory, 30));
    }

    @Test
    void aFolderThatCannotBeListedIsReportedAndClosed(@TempDir Path scratch) throws IOException {
        WatchedDirectory disk = new WatchedDirectory(scratch);
        DurableTransactions.open(disk.real(), 0, (xid, record) -> {}).close();
        disk.failAt("list " + DataDirectory.LOG);
        assertRefused(
                IOException.class, "planted", () -> DurableTransactions.open(disk.watched(), 0, (xid, record) -> {}));
        disk.assertNothingIsOpen();
    }

    @Test
    void checkpointsTakeNoPlaceFromTheClients() throws IOException {
        try (DurableTransactions<String> durable = DurableTransactions.builder(locksFor(2))
                .log(WriteAheadLog.builder().segmentBytes(Durables.SEGMENT))
                .open(directory, 0, (xid, record) -> {})) {
            commit(durable, "a");
            durable.checkpoint(checkpoint -> assertEquals(2, commit(durable, "b")));
            assertRefused(IllegalStateException.class, "limit of 2", () -> durable.connect("third"));
        }
    }

    /** The xids 32,767 and 32,768 are on different pages. */
    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void theCommitLogCachesAsManyPagesAsItIsTold(int buffers) throws IOException {
        try (DurableTransactions<String> durable =
                small().commitLogBuffers(buffers).takingOver(32_766).open(directory, 0, (xid, record) -> {})) {
            commit(durable, "a");
            commit(durable, "b");
            assertEquals(2 - buffers, durable.commitLogStatistics().pagesWritten());
        }
    }

    @Test
    void aBadSettingIsRefusedAtOnce() {
        DurableTransactions.Builder<String> builder = small();
        assertRefused(IllegalArgumentException.class, "buffers", () -> builder.commitLogBuffers(0));
        assertRefused(IllegalArgumentException.class, "last xid", () -> builder.takingOver(-1));
        assertRefused(IllegalArgumentException.class, "last xid", () -> builder.takingOver(Long.MAX_VALUE));
        assertRefused(NullPointerException.class, "sizes", () -> builder.log(null));
        assertRefused(NullPointerException.class, "redo", () -> builder.open(directory, 0, null));
        assertEquals(List.of(), List.of(directory.toFile().list()));
    }

    @Test
    void thereCanBeJustTheMostClients() {
        LockManager<String> most = locksFor(262_143);
        assertSame(most, DurableTransactions.builder(most).locks);
    }
}
