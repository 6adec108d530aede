package io.latchwork.transactions;

import io.latchwork.LockMode;
import io.latchwork.groupclog.CommitLogOperations;
import io.latchwork.groupclog.PageStore;
import io.latchwork.groupclog.XidStatus;
import io.latchwork.internal.Parker;
import io.latchwork.model.Witness;
import io.latchwork.procarray.Snapshot;
import io.latchwork.transactions.Transactions.Client;
import io.latchwork.transactions.Transactions.Transaction;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class OrderingCheck {
    /** An xid finishes, and other transactions ask about it. */
    public static final class Outcomes extends Witness {
        private Transactions<String> system;
        private Transaction<String> writer;
        private Savepoint savepoint;
        private List<Transaction<String>> askers;
        private long xid;

        public Outcomes(String... arguments) {
            super(arguments);
            deed("commit", () -> writer.commit(own -> own));
            deed("abort", () -> writer.close());
            deed("rollback", () -> savepoint.rollback());
            look("oldestNeededXid", asker -> system.oldestNeededXid() > xid);
            look("status", asker -> system.status(xid) != XidStatus.IN_PROGRESS);
            look("tryAwaitEnd", asker -> askers.get(asker).tryAwaitEnd(xid, Duration.ZERO));
            look("isVisible", asker -> {
                Transaction<String> own = askers.get(asker);
                boolean visible = own.isVisible(xid, own.snapshot());
                own.releaseSnapshots();
                return visible;
            });
            await("awaitEnd", asker -> askers.get(asker).awaitEnd(xid) != XidStatus.IN_PROGRESS);
        }

        @Override
        protected void setUp(String deed) throws IOException {
            system = toy();
            writer = system.connect("writer").begin();
            if (deed.equals("rollback")) {
                savepoint = writer.savepoint();
            }
            xid = writer.xid();
            askers = List.of(system.connect("a0").begin(), system.connect("a1").begin());
        }
    }

    /** A reader ends, and clients that are in no transaction wait for it, its lock or its snapshot. */
    public static final class Departures extends Witness {
        private Transactions<String> system;
        private Client<String> client;
        private Transaction<String> reader;
        private List<Client<String>> askers;
        private Snapshot later;

        public Departures(String... arguments) {
            super(arguments);
            deed("close", () -> reader.close());
            deed("disconnect", () -> client.close());
            aside(() -> system.activity());
            look("oldestNeededXid", asker -> system.oldestNeededXid() == later.xmin());
            look("tryAwaitOlderTransactions", asker -> askers.get(asker).tryAwaitOlderTransactions(Duration.ZERO));
            look("tryAwaitOlderSnapshots", asker -> askers.get(asker).tryAwaitOlderSnapshots(later, Duration.ZERO));
            look(
                    "tryAwaitConflicting",
                    asker -> askers.get(asker).tryAwaitConflicting("a", LockMode.EXCLUSIVE, Duration.ZERO));
            look("tryShutdown", asker -> system.tryShutdown(Duration.ZERO));
        }

        @Override
        protected void setUp(String deed) throws Exception {
            system = toy();
            client = system.connect("reader");
            askers = List.of(system.connect("a0"), system.connect("a1"));
            reader = client.begin();
            reader.lock("a", LockMode.ROW_SHARE);
            reader.snapshot();
            try (Transaction<String> aborted = askers.get(0).begin()) {
                aborted.xid();
            }
            try (Transaction<String> next = askers.get(0).begin()) {
                later = next.snapshot();
            }
        }
    }

    private static Transactions<String> toy() throws IOException {
        return TransactionsOperations.toy(
                upTo -> upTo,
                CommitLogOperations.toy(0, Parker.system()).buffers(1).open(PageStore.inMemory()),
                Parker.system());
    }

    @Test
    void outcomesOrderMemory() {
        Witness.check(new Outcomes());
    }

    @Test
    void departuresOrderMemory() {
        Witness.check(new Departures());
    }
}
