package io.latchwork.transactions;

import io.latchwork.groupclog.StatusClients;
import io.latchwork.internal.Parker;
import io.latchwork.model.Clients;
import io.latchwork.procarray.Snapshot;
import io.latchwork.transactions.Transactions.Client;
import io.latchwork.transactions.Transactions.Transaction;
import java.io.IOException;
import java.time.Duration;

/**
 * A builder may {@code await} the end of a reader's older snapshot, or {@code look} once and then list the transactions.
 * The reader may {@code release} it, {@code take} one that is not older, or {@code end}. Another thread may {@code cancel}
 * the builder. The second argument says whether the reader {@code runs}, or {@code stalls} for good while taking its snapshot.
 */
public final class SnapshotWaiters extends Clients {
    private final Transactions<String> system =
            TransactionsOperations.toy(upTo -> upTo, StatusClients.toyLog(), Parker.system(), Duration.ZERO);
    private final Client<String> client = system.connect("reader");
    private final Transaction<String> reader = client.begin();
    private final Client<String> builder = system.connect("builder");
    private final Transaction<String> building;
    private final Snapshot newer;

    public SnapshotWaiters(String... arguments) throws IOException {
        super(arguments[0]);
        try (Transaction<String> writer = builder.begin()) {
            writer.xid();
            if (arguments[1].equals("stalls")) {
                client.session.member.snapshot();
            } else {
                reader.snapshot();
            }
        }
        building = builder.begin();
        newer = building.snapshot();
    }

    @Override
    protected String perform(String operation) throws Exception {
        switch (operation) {
            case "release" -> reader.releaseSnapshots();
            case "take" -> reader.snapshot();
            case "end" -> reader.close();
            case "cancel" -> building.cancel();
            case "await" -> {
                try {
                    builder.awaitOlderSnapshots(newer);
                } catch (TransactionCancelledException e) {
                    return "gave up";
                }
            }
            case "look" -> {
                if (!builder.tryAwaitOlderSnapshots(newer, Duration.ZERO)) {
                    return "one is older";
                }
                for (Activity row : system.activity()) {
                    require(
                            row.snapshotXmin().orElse(Long.MAX_VALUE) >= newer.xmin(),
                            "NoOlderSnapshot: one is listed after the wait");
                }
                return "none is older";
            }
            default -> throw new IllegalArgumentException(operation);
        }
        return operation;
    }

    @Override
    protected String atRest() {
        return "";
    }
}
