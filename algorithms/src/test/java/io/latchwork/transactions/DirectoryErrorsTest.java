package io.latchwork.transactions;

import static io.latchwork.transactions.Durables.begin;
import static io.latchwork.transactions.Durables.bytes;
import static io.latchwork.transactions.Durables.checkpoint;
import static io.latchwork.transactions.Durables.commit;
import static io.latchwork.transactions.Durables.open;
import static io.latchwork.transactions.Durables.openFiles;
import static io.latchwork.transactions.Durables.small;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.groupclog.XidStatus;
import io.latchwork.testing.Background;
import io.latchwork.testing.Fault;
import io.latchwork.testing.Rewritten;
import io.latchwork.transactions.ControlFile.Contents;
import io.latchwork.transactions.Transactions.Transaction;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** The calls on a directory, with the heap or the stack running out at each point. */
@ExtendWith(Rewritten.class)
class DirectoryErrorsTest {
    @Test
    void aCheckpointThatOverflowsLeavesNoPin(@TempDir Path directory) throws Exception {
        try (DurableTransactions<String> durable = open(directory)) {
            Fault.FULL_STACK.atEachPoint(victim -> {
                victim.run(() -> durable.checkpoint(checkpoint -> {}));
                assertEquals(List.of(), durable.transactions().activity());
                assertEquals(commit(durable, "a") + 1, durable.transactions().oldestNeededXid());
            });
        }
    }

    @Test
    void aCloseThatOverflowsEndsAllWorkOrNoneAndCanBeRepeated(@TempDir Path directory) throws Exception {
        Fault.FULL_STACK.atEachPoint(victim -> {
            DurableTransactions<String> durable = open(directory);
            Transaction<String> transaction = begin(durable);
            victim.run(durable::close);
            assertEquals(durable.transactions().isShutdown(), transaction.isCancelled());
            durable.close();
        });
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void anOpeningThatOverflowsLeavesNoFileOpen(@TempDir Path directory) throws Exception {
        open(directory).close();
        DurableTransactions.Builder<String> builder = small();
        Fault.FULL_STACK.atEachPoint(victim -> {
            AtomicReference<DurableTransactions<String>> opened = new AtomicReference<>();
            Throwable thrown = victim.run(() -> opened.set(builder.open(directory, 0, (xid, record) -> {})));
            if (thrown == null) {
                opened.get().close();
            }
            assertEquals(List.of(), openFiles(directory));
        });
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void aControlFileIsClosedUnlessClosingItselfRunsOutOfMemory(@TempDir Path directory) throws Exception {
        Path file = Controls.outerPath(directory);
        Contents contents = new Contents(1, 0);
        for (Background.Action call :
                List.<Background.Action>of(() -> ControlFile.create(file, contents), () -> ControlFile.read(file))) {
            AtomicInteger leaks = new AtomicInteger();
            Fault.ONE_ALLOCATION.atEachPoint(victim -> {
                int before = openFiles(directory).size();
                victim.run(call);
                leaks.addAndGet(openFiles(directory).size() > before ? 1 : 0);
            });
            assertTrue(leaks.get() <= 1, leaks + " errors left the file open");
        }
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void oneControlFileIsClosedEvenIfClosingTheOtherFails(@TempDir Path directory) throws Exception {
        Files.createDirectory(directory.resolve(DataDirectory.STATUSES));
        Controls.create(directory, 1);
        Fault.ONE_ALLOCATION.atEachPoint(victim -> {
            try (Controls controls = new Controls(directory, 0, 1)) {
                victim.run(controls::close);
                assertTrue(openFiles(directory).size() <= 1, "both files are still open");
            }
        });
    }

    @Test
    void aSaveThatRunsOutOfMemoryCanBeRepeated(@TempDir Path directory) throws Exception {
        Path path = Controls.outerPath(directory);
        ControlFile.create(path, new Contents(1, 0));
        try (ControlFile file = new ControlFile(path)) {
            Fault.ONE_ALLOCATION.atEachPoint(victim -> {
                victim.run(() -> file.save(new Contents(2, 0)));
                file.save(new Contents(3, 4));
                assertEquals(new Contents(3, 4), ControlFile.read(path));
            });
        }
    }

    @Test
    void aCursorThatCouldNotBeOpenedKeepsNoLog(@TempDir Path directory) throws Exception {
        try (DurableTransactions<String> durable = open(directory)) {
            Fault.ONE_ALLOCATION.atEachPoint(victim -> {
                AtomicReference<CommitCursor> opened = new AtomicReference<>();
                if (victim.run(() -> opened.set(durable.cursor(0))) == null) {
                    opened.get().close();
                }
            });
            commit(durable, "x".repeat(2 * Durables.SEGMENT));
            checkpoint(durable);
            assertFalse(Files.exists(directory.resolve("wal/0000000000000000.wal")));
        }
    }

    @Test
    void aReadThatRunsOutOfMemorySkipsNoRecord(@TempDir Path directory) throws Exception {
        try (DurableTransactions<String> durable = open(directory)) {
            commit(durable, "a");
            commit(durable, "b");
            Fault.ONE_ALLOCATION.atEachPoint(victim -> {
                try (CommitCursor cursor = durable.cursor(0)) {
                    if (victim.run(cursor::next) != null) {
                        assertEquals(0, cursor.position());
                        assertArrayEquals(bytes("a"), cursor.next(Duration.ZERO));
                    }
                    assertArrayEquals(bytes("b"), cursor.next(Duration.ZERO));
                }
            });
        }
    }

    @Test
    void aTruncationThatRunsOutOfMemoryForgetsNoReader(@TempDir Path directory) throws Exception {
        try (DurableTransactions<String> durable = open(directory)) {
            begin(durable);
            long xid = commit(durable, "a");
            Fault.ONE_ALLOCATION.atEachPoint(victim -> {
                Truncation truncation = new Truncation(durable.transactions());
                victim.run(() -> truncation.advanceTo(xid + 1));
                truncation.advanceTo(0);
                assertEquals(XidStatus.COMMITTED, durable.transactions().status(xid), "NoLateQuestion");
            });
        }
    }
}
