package io.latchwork.transactions;

import io.latchwork.DeadlockException;
import io.latchwork.LockMode;
import io.latchwork.groupclog.CommitLog;
import io.latchwork.groupclog.StatusClients;
import io.latchwork.groupclog.XidStatus;
import io.latchwork.internal.Parker;
import io.latchwork.model.Clients;
import io.latchwork.procarray.Snapshot;
import io.latchwork.transactions.Transactions.Client;
import io.latchwork.transactions.Transactions.Transaction;
import java.io.IOException;
import java.time.Duration;

/**
 * Threads around one transaction, which has xid 1 and a lock, and has written a plain row. One thread ends it by
 * {@code commit} or {@code abort}; the others {@code ask}, {@code lock}, {@code await}, {@code try-await}, {@code write} or {@code read}. The arguments
 * are a script and whether the flush {@code works} or {@code fails}.
 */
public final class Tellers extends Clients {
    private final boolean flushWorks;
    private final CommitLog statuses = StatusClients.toyLog();
    private final Transactions<String> system;
    private final Transaction<String> first;
    private final Client<String> second;
    private final Client<String> third;
    private final boolean[] durable = new boolean[3];
    private boolean row;
    private String outcome = "IN_PROGRESS";

    public Tellers(String... arguments) throws Exception {
        super(arguments[0]);
        flushWorks = arguments[1].equals("works");
        system = TransactionsOperations.toy(this::flush, statuses, Parker.system());
        first = system.connect("first").begin();
        second = system.connect("second");
        third = system.connect("third");
        first.lock("row", LockMode.ROW_EXCLUSIVE);
        statuses.status(first.xid()); // caches its page
        first.snapshot();
        if (arguments[0].startsWith("read")) { // the steady state: a backend registers before its first weak lock
            read(second);
            read(third);
        }
    }

    @Override
    protected String perform(String operation) throws DeadlockException, InterruptedException {
        try {
            return switch (operation) {
                case "commit", "abort" -> end(operation.equals("commit"));
                case "ask" -> ask();
                case "lock" -> lock();
                case "await" -> {
                    second.awaitOlderTransactions();
                    yield afterWaking();
                }
                case "try-await" -> second.tryAwaitOlderTransactions(Duration.ZERO) ? afterWaking() : "gave up";
                case "write" -> write();
                case "read:second" -> read(second);
                case "read:third" -> read(third);
                default -> throw new IllegalArgumentException(operation);
            };
        } catch (CommitFailedException e) {
            return e.outcome().name();
        } catch (IOException e) {
            require(!flushWorks, "stopped although no flush failed");
            return "stopped";
        }
    }

    private String end(boolean commit) throws IOException {
        row = true;
        outcome = commit ? "COMMITTED" : "ABORTED";
        try (first) {
            if (commit) {
                first.commit(xid -> xid);
            }
        } catch (CommitFailedException e) {
            outcome = e.outcome().name();
        }
        return outcome;
    }

    private String ask() throws IOException {
        try (Transaction<String> asker = third.begin()) {
            XidStatus told = system.status(1);
            Snapshot later = asker.snapshot();
            boolean visible = asker.isVisible(1, later);
            if (told != XidStatus.IN_PROGRESS) {
                require(
                        !later.isRunning(1) && visible == (told == XidStatus.COMMITTED),
                        "OneStory: a snapshot disagrees");
            }
            require(!visible || (row && durable[1]), "DurableFirst: visible before it was durable");
            require(told != XidStatus.ABORTED || flushWorks, "UnknownStaysOpen: shown as aborted");
            return "told " + told + (visible ? ", saw it" : "");
        }
    }

    private String lock() throws IOException, DeadlockException, InterruptedException {
        try (Transaction<String> waiter = second.begin()) {
            waiter.lock("row", LockMode.ACCESS_EXCLUSIVE);
            return afterWaking();
        }
    }

    private String afterWaking() throws IOException {
        XidStatus status = system.status(1);
        require(row && status != XidStatus.IN_PROGRESS, "VisibleBeforeWake: woken before the outcome shows");
        return "woke to " + status;
    }

    private String write() throws IOException {
        try (Transaction<String> writer = second.begin()) {
            writer.xid();
            writer.commit(xid -> xid);
        }
        require(durable[2] && system.status(2) == XidStatus.COMMITTED, "a commit returned too early");
        return "wrote";
    }

    private static String read(Client<String> client) throws IOException, DeadlockException, InterruptedException {
        try (Transaction<String> reader = client.begin()) {
            reader.lock("table", LockMode.ACCESS_SHARE);
            return "saw " + reader.snapshot();
        }
    }

    private long flush(long upTo) throws IOException {
        if (!flushWorks) {
            throw new IOException("the disk is gone");
        }
        for (int position = (int) upTo; position > 0 && !durable[position]; position--) {
            durable[position] = true;
        }
        return upTo;
    }

    @Override
    protected String atRest() throws IOException {
        XidStatus status = system.status(1);
        require(status == statuses.status(1), "the commit log disagrees at rest");
        require(
                status.name().equals(outcome.equals("UNKNOWN") ? "IN_PROGRESS" : outcome),
                "UnknownStaysOpen: the status is not what its owner was told");
        return "";
    }
}
