package io.latchwork.transactions;

import io.latchwork.groupclog.StatusClients;
import io.latchwork.groupcommit.GroupCommitOperations;
import io.latchwork.internal.Parker;
import io.latchwork.lockmanager.LockManagerOperations;
import io.latchwork.lwlock.LWLockOperations;
import io.latchwork.model.Clients;
import io.latchwork.procarray.Layout;
import io.latchwork.procarray.ProcArrayOperations;
import io.latchwork.transactions.Transactions.Client;
import io.latchwork.transactions.Transactions.Transaction;
import java.io.IOException;
import java.time.Duration;

/**
 * Threads around two clients, which take every place and each have a transaction. The first has xid 1 and may {@code
 * leave}, and the second may {@code ask} whether that has ended. Others {@code connect}, {@code list} or {@code count}
 * them, {@code stop} everything, cancel one, or {@code drain} them until the directory is to {@code close}.
 * For {@code be-late} the first has left and a shutdown has begun.
 */
public final class Lodgers extends Clients {
    private static final int PLACES = 2;

    private final Parker parker = Parker.system();
    private final Transactions<String> system = new Transactions<>(
            LockManagerOperations.<String>toy(parker).maxBackends(PLACES).build(),
            GroupCommitOperations.withoutDelay(upTo -> upTo, parker),
            StatusClients.toyLog(),
            ProcArrayOperations.array(PLACES, Layout.DENSE, () -> LWLockOperations.lock(parker), 0, parker));
    private final Client<String> client = system.connect("first");
    private final Transaction<String> first = client.begin();
    private final Transaction<String> second = system.connect("second").begin();
    private final Exception cause = new Exception();
    private final boolean bothAreCancelled;
    private Client<String> newcomer;

    public Lodgers(String... arguments) throws IOException {
        super(arguments[0]);
        bothAreCancelled = arguments[0].contains("cancel");
        system.statuses.status(first.xid()); // caches its page
        if (arguments[0].contains("be-late")) {
            client.close();
            system.roster.startShutdown();
        }
    }

    @Override
    protected String perform(String operation) throws Exception {
        switch (operation) {
            case "leave" -> client.close();
            case "connect", "be-late" -> {
                try {
                    newcomer = system.connect("newcomer");
                } catch (IllegalStateException e) {
                    require(!e.getMessage().contains("ProcArray"), "a place was free in the lock manager alone");
                    return "refused";
                }
            }
            case "ask" -> {
                try {
                    return second.tryAwaitEnd(1, Duration.ZERO) ? "ended" : "running";
                } catch (IOException e) {
                    require(cause.equals(e.getCause()), "a stop was reported without its cause");
                    return "stopped";
                }
            }
            case "list" -> require(!system.activity().isEmpty(), "a transaction that stays open is not listed");
            case "count" -> require(system.statistics().transactions() == 2, "a client is counted twice or never");
            case "stop" -> system.roster.stop(cause);
            case "drain" -> {
                try {
                    system.shutdown();
                    throw new AssertionError("Drained: two transactions are open");
                } catch (IllegalStateException e) {
                    return "closed";
                }
            }
            case "close" -> {
                system.roster.startShutdown();
                system.roster.close();
            }
            case "cancel-first" -> first.cancel();
            case "cancel-second" -> second.cancel();
            default -> throw new IllegalArgumentException(operation);
        }
        return operation;
    }

    @Override
    protected String atRest() {
        require(newcomer == null || system.roster.list().contains(newcomer.session), "a client is not on the roster");
        require(!bothAreCancelled || system.statistics().cancellations() == 2, "a cancellation is not counted");
        return "";
    }
}
