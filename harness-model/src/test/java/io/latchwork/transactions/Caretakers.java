package io.latchwork.transactions;

import io.latchwork.groupclog.CommitLogOperations;
import io.latchwork.groupclog.PageStore;
import io.latchwork.internal.Parker;
import io.latchwork.internal.Stopwatch;
import io.latchwork.lockmanager.LockManagerOperations;
import io.latchwork.model.DiskClients;
import io.latchwork.wal.WriteAheadLogOperations;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CancellationException;

/**
 * Threads that {@code open} a directory, begin a {@code checkpoint} or {@code close} it. Nothing commits and the statuses
 * stay in memory, which keeps the search small. The user has made the directory, and has not synced its name.
 */
public final class Caretakers extends DiskClients {
    private static final Path DIRECTORY = Path.of("store");

    private DurableTransactions<String> durable;

    public Caretakers(String... arguments) {
        super(arguments);
    }

    @Override
    protected String perform(String verb, String object) throws IOException {
        switch (verb) {
            case "make-the-logs-folder" -> Files.createDirectories(DIRECTORY.resolve(DataDirectory.LOG));
            case "open" -> open();
            case "checkpoint" -> {
                try {
                    durable.checkpoint(this::giveUp);
                } catch (CancellationException e) {
                    return "gave up";
                } catch (IllegalStateException e) {
                    require(
                            DataDirectory.closed().getMessage().equals(e.getMessage()),
                            "a close has overtaken a checkpoint");
                    return "refused";
                }
            }
            case "close" -> durable.close();
            default -> throw new IllegalArgumentException(verb);
        }
        return verb;
    }

    private void open() throws IOException {
        Files.createDirectories(DIRECTORY);
        Parker parker = Parker.system();
        DurableTransactions.Builder<String> builder = DurableTransactions.builder(
                        LockManagerOperations.<String>toy(parker).build())
                .log(WriteAheadLogOperations.small(parker).segmentBytes(48).bufferBytes(80));
        builder.stopwatch = Stopwatch.STOPPED;
        builder.statusOpener = (cache, path) -> {
            Files.createDirectories(path);
            Files.write(path.resolve("latchwork.horizon"), new byte[0]);
            return CommitLogOperations.toy(0, parker).buffers(1).open(PageStore.inMemory());
        };
        durable = builder.open(DIRECTORY, 0, (xid, record) -> {});
        promise("OPEN");
    }

    private void giveUp(Checkpoint checkpoint) throws IOException {
        Parker.system().parkNanos(this, 1); // the other thread gets a turn that costs no preemption
        try {
            durable.checkpoint(inner -> require(false, "a checkpoint runs inside another"));
        } catch (IllegalStateException refused) {
            require(!durable.transactions().commits.directory().isClosed(), "a close has overtaken a checkpoint");
            throw new CancellationException();
        }
    }

    @Override
    protected void recover(List<String[]> promises) throws IOException {
        require(promises.isEmpty() || Files.exists(Controls.outerPath(DIRECTORY)), "a directory that was open is lost");
    }
}
