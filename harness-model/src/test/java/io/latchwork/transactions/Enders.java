package io.latchwork.transactions;

import static io.latchwork.LockMode.ACCESS_EXCLUSIVE;

import io.latchwork.groupclog.StatusClients;
import io.latchwork.internal.Parker;
import io.latchwork.model.Clients;
import io.latchwork.transactions.Transactions.Client;
import io.latchwork.transactions.Transactions.Transaction;
import java.io.IOException;
import java.time.Duration;

/**
 * A transaction that holds a lock and may {@code commit}. Another client may {@code follow} it by trying that lock, or
 * {@code fail} a commit of its own.
 */
public final class Enders extends Clients {
    private final Transactions<String> system =
            TransactionsOperations.toy(upTo -> upTo, StatusClients.toyLog(), Parker.system());
    private final Transaction<String> holder = system.connect("holder").begin();
    private final Client<String> client = system.connect("other");
    private final Transaction<String> other = client.begin();
    private final IOException failure = new IOException("the disk is gone");

    public Enders(String... arguments) throws Exception {
        super(arguments[0]);
        system.statuses.status(holder.xid()); // caches its page
        holder.lock("row", ACCESS_EXCLUSIVE);
        other.xid();
    }

    @Override
    protected String perform(String operation) throws Exception {
        if (operation.equals("follow")) {
            if (!other.tryLock("row", ACCESS_EXCLUSIVE)) {
                return "too early";
            }
            require(client.tryAwaitOlderTransactions(Duration.ZERO), "VisibleBeforeWake: its VXID has not ended");
            return "followed";
        }
        try {
            if (operation.equals("commit")) {
                holder.commit(xid -> xid);
            } else {
                other.commit(xid -> {
                    throw failure;
                });
            }
            return "COMMITTED";
        } catch (CommitFailedException e) {
            require(failure.equals(e.getCause()), "a commit has failed without its cause: " + e);
            return e.outcome().name();
        }
    }

    @Override
    protected String atRest() {
        return "";
    }
}
