package io.latchwork.transactions;

import io.latchwork.groupclog.StatusClients;
import io.latchwork.internal.Parker;
import io.latchwork.model.Clients;
import io.latchwork.procarray.Snapshot;
import io.latchwork.transactions.Transactions.Transaction;
import java.io.IOException;

/**
 * Threads around a writer with xid 1, and a pin that shows it as running. They may {@code abort} the writer and then
 * {@code unpin}, {@code ask} for the horizon, or {@code list} the pins.
 */
public final class HorizonReaders extends Clients {
    private final Transactions<String> system =
            TransactionsOperations.toy(upTo -> upTo, StatusClients.toyLog(), Parker.system());
    private final Transaction<String> writer = system.connect("writer").begin();
    private final Snapshot snapshot = writer.snapshot();
    private final PinnedSnapshot pin = writer.pin(snapshot);
    private volatile boolean toldThatItHasPassed;

    public HorizonReaders(String... arguments) throws IOException {
        super(arguments[0]);
        system.statuses.status(writer.xid()); // caches its page
    }

    @Override
    protected String perform(String operation) throws IOException {
        switch (operation) {
            case "abort" -> writer.close();
            case "unpin" -> pin.close();
            case "ask" -> {
                long horizon = system.oldestNeededXid();
                if (horizon > snapshot.xmin()) {
                    toldThatItHasPassed = true;
                }
                return "horizon " + horizon;
            }
            case "list" -> {
                return "listed " + system.horizon.pins().size();
            }
            default -> throw new IllegalArgumentException(operation);
        }
        return operation;
    }

    @Override
    protected String atRest() {
        try {
            system.horizon.refuseIfPassed(snapshot, /* askedBefore= */ true);
        } catch (IllegalArgumentException outlived) {
            return "refused";
        }
        require(!toldThatItHasPassed, "NoStaleAnswer: a snapshot is accepted although the horizon has passed it");
        return "accepted";
    }
}
