package io.latchwork.transactions;

import static io.latchwork.LockMode.SHARE_UPDATE_EXCLUSIVE;

import io.latchwork.groupclog.StatusClients;
import io.latchwork.groupcommit.GroupCommitOperations;
import io.latchwork.internal.Parker;
import io.latchwork.internal.Stopwatch;
import io.latchwork.lockmanager.LockManagerOperations;
import io.latchwork.lwlock.LWLockOperations;
import io.latchwork.model.Clients;
import io.latchwork.model.PassingParker;
import io.latchwork.procarray.Layout;
import io.latchwork.procarray.ProcArrayOperations;
import io.latchwork.procarray.Snapshot;
import io.latchwork.transactions.Transactions.Client;
import io.latchwork.transactions.Transactions.Transaction;
import java.time.Duration;
import java.util.List;

/**
 * Threads around a client whose first transaction has xid 1 and a savepoint, and is one second old. The client may {@code
 * end} it, {@code wait} outside a transaction for another to {@code unlock}, and {@code begin} the next. It may {@code take}
 * and {@code release} a snapshot. Another thread may {@code take-over} the client once it is idle, as after a commit in
 * flight. Others {@code list} the transactions, ask for the {@code blockers} of the first, or {@code look} for older
 * snapshots or {@code await} their end. None is older, but a single look cannot tell that of one that is being taken.
 */
public final class Successors extends Clients {
    private final Parker parker = Parker.system();
    private final Transactions<String> system = new Transactions<>(
            LockManagerOperations.<String>toy(parker).build(),
            GroupCommitOperations.withoutDelay(upTo -> upTo, parker),
            StatusClients.toyLog(),
            ProcArrayOperations.array(2, Layout.DENSE, () -> LWLockOperations.lock(parker), 0, parker),
            new Stopwatch(new PassingParker() {
                @Override
                public long nanoTime() {
                    return now;
                }
            }));
    private final Client<String> client = system.connect("client");
    private final Client<String> other = system.connect("other");
    private final Transaction<String> first = client.begin();
    private final Activity firstRow = system.activity().get(0);
    private final Snapshot oldest;
    private final boolean endedBefore;
    private long now;
    private Transaction<String> next;
    private List<Activity> rows = List.of();

    public Successors(String... arguments) throws Exception {
        super(arguments[0]);
        system.statuses.status(first.xid()); // caches its page
        first.savepoint();
        oldest = first.snapshot();
        if (!arguments[0].startsWith("release")) {
            first.releaseSnapshots();
        }
        other.lock("row", SHARE_UPDATE_EXCLUSIVE);
        now = Duration.ofSeconds(1).toNanos();
        endedBefore = arguments[0].startsWith("begin") || arguments[0].startsWith("wait");
        if (endedBefore) {
            first.close();
        }
    }

    @Override
    protected String perform(String operation) throws Exception {
        switch (operation) {
            case "end" -> first.close();
            case "wait" -> client.lock("row", SHARE_UPDATE_EXCLUSIVE);
            case "unlock" -> other.unlock("row", SHARE_UPDATE_EXCLUSIVE);
            case "begin" -> {
                next = client.begin();
                next.snapshot();
                next.xid();
            }
            case "take-over" -> {
                if (client.session.bulletin.phase() != Bulletin.IDLE) {
                    return "busy";
                }
                perform("begin");
            }
            case "take" -> first.snapshot();
            case "release" -> first.releaseSnapshots();
            case "list" -> rows = system.activity();
            case "blockers" -> require(firstRow.blockers().isEmpty(), "a transaction that has ended has blockers");
            case "look" -> require(other.tryAwaitOlderSnapshots(oldest, Duration.ZERO), "no snapshot is older");
            case "await" -> other.awaitOlderSnapshots(oldest);
            default -> throw new IllegalArgumentException(operation);
        }
        return operation;
    }

    @Override
    protected String atRest() {
        require(next == null || client.session.topXid() == 2, "the next transaction has lost its xid");
        for (Activity row : rows) {
            boolean ofTheNext = row.cancel();
            long xid = ofTheNext ? 2 : 1;
            require(ofTheNext || !endedBefore, "a transaction is listed that had ended");
            require(row.age().isZero() == ofTheNext, "a row has the age of another transaction");
            require(row.xid().orElse(xid) == xid, "a row has the xid of another transaction");
            require(ofTheNext || row.snapshotXmin().isEmpty(), "a row has the snapshot of another transaction");
        }
        return rows.isEmpty() ? "" : rows.get(0).age().isZero() ? "listed the next" : "listed the first";
    }
}
