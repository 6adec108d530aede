package io.latchwork.transactions;

import static io.latchwork.groupclog.XidStatus.ABORTED;
import static io.latchwork.groupclog.XidStatus.COMMITTED;
import static io.latchwork.groupclog.XidStatus.IN_PROGRESS;

import io.latchwork.groupclog.StatusClients;
import io.latchwork.groupclog.XidStatus;
import io.latchwork.internal.Parker;
import io.latchwork.model.Clients;
import io.latchwork.procarray.Snapshot;
import io.latchwork.transactions.Transactions.Client;
import io.latchwork.transactions.Transactions.Transaction;
import java.io.IOException;
import java.util.List;
import java.util.Set;

/**
 * Threads that put one question to one object, as those of a parallel scan do. An operation is the xid to ask about, and
 * the second argument is the question. Xid 1 has committed and 2 has aborted. Xid 3 has committed after the snapshot and
 * after the checkpoint's position, and 4 is still running. So every answer is known beforehand.
 */
public final class Scanners extends Clients {
    private static final List<XidStatus> STATUSES = List.of(COMMITTED, ABORTED, COMMITTED, IN_PROGRESS);

    private final Transactions<String> system =
            TransactionsOperations.toy(upTo -> upTo, StatusClients.toyLog(), Parker.system());
    private final String question;
    private final PinnedSnapshot pin;
    private final Checkpoint checkpoint;
    /** One for each thread. Both borrow the pinned snapshot. */
    private final List<Transaction<String>> readers;

    public Scanners(String... arguments) throws Exception {
        super(arguments[0]);
        question = arguments[1];
        Client<String> client = system.connect("writer");
        writer(client).commit(xid -> xid);
        writer(client).close();
        Transaction<String> late = writer(client);
        pin = late.pin(late.snapshot());
        late.commit(xid -> xid);
        Transaction<String> running = writer(client);
        Snapshot afterwards = running.snapshot();
        checkpoint = new Checkpoint(system, 1, 3, afterwards, Set.of(3L));
        readers = List.of(system.connect("t1").begin(), system.connect("t2").begin());
    }

    private static Transaction<String> writer(Client<String> client) throws IOException {
        Transaction<String> writer = client.begin();
        writer.xid();
        return writer;
    }

    @Override
    protected String perform(String operation) throws IOException {
        int xid = Integer.parseInt(operation);
        boolean right = switch (question) {
            case "includes" -> checkpoint.includes(xid) == (xid == 1);
            case "pinned" -> pin.isVisible(xid) == (xid == 1);
            case "borrowed" -> ownReader().isVisible(xid, pin.snapshot()) == (xid == 1);
            case "isRunning" -> pin.snapshot().isRunning(xid) == (xid >= 3);
            case "status" -> system.status(xid) == STATUSES.get(xid - 1);
            default -> throw new IllegalArgumentException(question);
        };
        require(right, "a question beside another has a wrong answer: " + question + " " + xid);
        return operation;
    }

    private Transaction<String> ownReader() {
        return readers.get(Thread.currentThread().getName().equals("t2") ? 1 : 0);
    }

    /** The race must not leave a wrong answer behind either. */
    @Override
    protected String atRest() throws IOException {
        for (int xid = 1; xid <= STATUSES.size(); xid++) {
            perform(String.valueOf(xid));
        }
        return "";
    }
}
