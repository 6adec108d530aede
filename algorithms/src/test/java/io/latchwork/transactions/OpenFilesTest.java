package io.latchwork.transactions;

import static io.latchwork.testing.Refusals.assertRefused;
import static io.latchwork.transactions.Durables.commit;
import static io.latchwork.transactions.Durables.delete;
import static io.latchwork.transactions.Durables.open;
import static io.latchwork.transactions.Durables.openFiles;
import static io.latchwork.transactions.Durables.replayed;
import static io.latchwork.transactions.Durables.small;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.latchwork.transactions.ControlFile.Contents;
import io.latchwork.transactions.HookedPages.Call;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** However opening or closing a directory ends, it leaves none of its files open. */
@EnabledOnOs(OS.LINUX)
class OpenFilesTest {
    private final HookedPages pages = new HookedPages();

    @TempDir
    Path directory;

    @Test
    void afterMakingItAndAfterOpeningItAgain() throws IOException {
        for (int run = 0; run < 2; run++) {
            try (DurableTransactions<String> durable = open(directory)) {
                commit(durable, "a");
                durable.cursor(0);
                assertNotEquals(List.of(), openFiles(directory));
            }
            assertNoneIsOpen();
        }
    }

    @Test
    void afterACloseThatFails() throws IOException {
        DurableTransactions<String> durable = pages.beneath(small()).open(directory, 0, (xid, record) -> {});
        commit(durable, "a");
        pages.failAt(Call.WRITE);
        assertThrows(IOException.class, durable::close);
        assertNoneIsOpen();
    }

    @Test
    void afterARefusal() throws IOException {
        open(directory).close();
        assertRefused(IOException.class, "an older copy", () -> replayed(directory, 1000));
        assertNoneIsOpen();
        delete(directory.resolve(DataDirectory.LOG));
        Files.createDirectory(directory.resolve(DataDirectory.LOG));
        assertRefused(IOException.class, "emptied", () -> open(directory));
        assertNoneIsOpen();
    }

    /** A named pipe can be opened like a file, but not overwritten. */
    @Test
    void afterTheFirstReservationFails() throws Exception {
        Path pipe = directory.resolve("pipe");
        assertEquals(0, new ProcessBuilder("mkfifo", pipe.toString()).start().waitFor());
        try (DurableTransactions<String> durable = open(directory)) {
            commit(durable, "a");
        }
        assertThrows(
                IOException.class,
                () -> small().open(directory, 0, (xid, record) -> {
                    Files.delete(Controls.innerPath(directory));
                    Files.move(pipe, Controls.innerPath(directory));
                }));
        assertFalse(Files.exists(pipe));
        assertNoneIsOpen();
    }

    /** No xid is zero, but only the ProcArray notices that, once the directory has been recovered. */
    @Test
    void afterTheLastStepOfOpeningFails() throws IOException {
        open(directory).close();
        ControlFile.create(Controls.outerPath(directory), new Contents(0, 0));
        ControlFile.create(Controls.innerPath(directory), new Contents(0, 0));
        assertRefused(Exception.class, "first xid", () -> open(directory));
        assertNoneIsOpen();
    }

    private void assertNoneIsOpen() throws IOException {
        assertEquals(List.of(), openFiles(directory));
    }
}
