package io.latchwork.transactions;

import io.latchwork.DeadlockException;
import io.latchwork.groupclog.CommitLogOperations;
import io.latchwork.groupclog.PageStore;
import io.latchwork.internal.Parker;
import io.latchwork.internal.Stopwatch;
import io.latchwork.lockmanager.LockManagerOperations;
import io.latchwork.model.DiskClients;
import io.latchwork.model.PassingParker;
import io.latchwork.transactions.Transactions.Client;
import io.latchwork.transactions.Transactions.Transaction;
import io.latchwork.wal.WriteAheadLogOperations;
import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;

/**
 * One client that logs a commit, and the {@code next} as soon as it is free, while another thread may still be ending the
 * first. A {@code checkpoint} must then include both. The statuses stay in memory and the checkpoint is given up.
 *
 * <p>After {@code future}, a thread of the log ends the commit, and the client can {@code await} that. After {@code start}
 * the log has no threads, which makes the search far smaller, and one of the script's must {@code settle} it.
 */
public final class Repeaters extends DiskClients {
    /** Flushes take no time, so that nobody waits for company. */
    private static final class TimelessParker implements PassingParker {
        @Override
        public long nanoTime() {
            return 0;
        }
    }

    private DurableTransactions<String> durable;
    private Client<String> client;
    private Client<String> watcher;
    private CompletableFuture<Long> first;
    private LoggedCommit started;
    private long second = Bulletin.NONE;

    public Repeaters(String... arguments) {
        super(arguments);
    }

    @Override
    protected String perform(String verb, String object) throws IOException {
        switch (verb) {
            case "open" -> open();
            case "future" -> first = client.begin().commitWhenDurable(new byte[0]);
            case "await" -> await();
            case "start" -> {
                started = start(client.begin());
                durable.sync();
            }
            case "settle" -> started.settle();
            case "next" -> {
                return next();
            }
            case "checkpoint" -> {
                try {
                    if (second != Bulletin.NONE) {
                        durable.checkpoint(this::lookAndGiveUp);
                    }
                } catch (CancellationException e) {
                    return "included both";
                }
            }
            default -> throw new IllegalArgumentException(verb);
        }
        return verb;
    }

    /** Ends just before the client is free, so that running the client then costs no second preemption. */
    private void await() throws IOException {
        try {
            watcher.awaitOlderTransactions();
        } catch (DeadlockException | InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    private String next() throws IOException {
        Transaction<String> transaction;
        try {
            transaction = client.begin();
        } catch (IllegalStateException e) {
            require(e.getMessage().endsWith("is busy until its commit has finished"), "a wrong refusal: " + e);
            return "too early";
        }
        transaction.savepoint(); // the end of the first commit must not drop it
        second = transaction.xid();
        if (first == null) {
            start(transaction);
            return "followed";
        }
        boolean overlaps = !first.isDone();
        var unused = transaction.commitWhenDurable(new byte[0]);
        first.join();
        return overlaps ? "overlapped" : "followed";
    }

    /** Takes the first half of the open transaction's commit. Every public call would also arrange for the second. */
    private LoggedCommit start(Transaction<String> transaction) {
        transaction.xid();
        try {
            Method start = LoggedCommit.class.getDeclaredMethod(
                    "start", Session.class, DataDirectory.class, byte[].class, boolean.class);
            start.setAccessible(true);
            return (LoggedCommit) start.invoke(
                    null, client.session, durable.transactions().commits.directory(), new byte[0], false);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("a commit could not be started", e);
        }
    }

    private void lookAndGiveUp(Checkpoint checkpoint) throws IOException {
        for (long xid = 1; xid <= second; xid++) {
            require(checkpoint.includes(xid), "ExactCut: a commit that was logged before the position is left out");
        }
        throw new CancellationException();
    }

    private void open() throws IOException {
        Parker parker = new TimelessParker();
        DurableTransactions.Builder<String> builder = DurableTransactions.builder(
                        LockManagerOperations.<String>toy(parker).build())
                .log(WriteAheadLogOperations.small(parker).segmentBytes(128).bufferBytes(80));
        builder.stopwatch = Stopwatch.STOPPED;
        builder.statusOpener = (cache, path) -> {
            Files.createDirectories(path);
            return CommitLogOperations.toy(0, parker).buffers(1).open(PageStore.inMemory());
        };
        durable = builder.open(Path.of("store"), 0, (xid, record) -> {});
        client = durable.connect("client");
        watcher = durable.connect("watcher");
    }

    /** Other scenarios recover. This one needs the simulated disk only to run on. */
    @Override
    protected void recover(List<String[]> promises) {}
}
