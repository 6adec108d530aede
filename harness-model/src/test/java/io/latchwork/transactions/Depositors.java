package io.latchwork.transactions;

import io.latchwork.groupclog.Checkpointers;
import io.latchwork.groupclog.XidStatus;
import io.latchwork.internal.Parker;
import io.latchwork.internal.Stopwatch;
import io.latchwork.lockmanager.LockManagerOperations;
import io.latchwork.model.DiskClients;
import io.latchwork.model.PassingParker;
import io.latchwork.transactions.Transactions.Client;
import io.latchwork.transactions.Transactions.Transaction;
import io.latchwork.wal.WriteAheadLogOperations;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/**
 * Threads around the transactions 1 and 2 of a {@link DurableTransactions}, whose records are their numbers. Their xids
 * are on different pages of the commit log, of which one is cached, and two xids are reserved at a time. The user's data
 * is a printed line, which is saved whole or not at all.
 */
public final class Depositors extends DiskClients {
    private static final Path DIRECTORY = Path.of("store");
    private static final int PAGE_BYTES = 8;
    private static final long BASE_XID = 30;
    private static final long XID_ON_ANOTHER_PAGE = 100;
    private static final long FROZEN = 0;
    private static final int TRANSACTIONS = 2;

    /** Flushes take no time, so that nobody waits for company. */
    private static final class TimelessParker implements PassingParker {
        @Override
        public long nanoTime() {
            return 0;
        }
    }

    private final boolean skipsTheOpening;
    private final List<Client<String>> clients = new ArrayList<>();
    private final List<Transaction<String>> open = new ArrayList<>();
    private DurableTransactions<String> durable;
    private Client<String> reader;
    private CompletableFuture<Long> future;
    private Savepoint savepoint;
    /** The xid before that of transaction 1. An opening that failed may have used some up. */
    private long baseXid = BASE_XID;

    private long subxid;
    private long frozenBefore;
    private String frozenCommits = "";
    /** The mark on the row of transaction 1. */
    private volatile long mark;

    public Depositors(String... arguments) {
        super(arguments);
        skipsTheOpening = diskWorks || List.of(arguments).contains("skipped");
    }

    @Override
    protected String perform(String verb, String object) throws IOException {
        int number = object.isEmpty() ? 0 : Integer.parseInt(object);
        switch (verb) {
            case "open" -> {
                durable = open(0, (xid, record) -> {});
                reader = durable.connect("reader");
                while (open.size() < TRANSACTIONS) {
                    clients.add(durable.connect("client"));
                    open.add(clients.get(open.size()).begin());
                    promise("XID " + open.get(open.size() - 1).xid());
                }
                baseXid = open.get(0).xid() - 1;
                mark = baseXid + 1;
            }
            case "savepoint" -> {
                savepoint = open.get(number - 1).savepoint();
                write(number);
            }
            case "write" -> write(number);
            case "rollback" -> {
                promise("UNDONE " + subxid); // even if the call throws
                savepoint.rollback();
            }
            case "commit", "async", "future", "join" -> {
                return verb + " " + commit(verb, number);
            }
            case "abort" -> {
                open.get(number - 1).close();
                promise("ABORTED " + number);
            }
            case "ask" -> {
                XidStatus told = durable.transactions().status(baseXid + number);
                promise(told + " " + number);
                return "told " + told;
            }
            case "read" -> {
                try (Transaction<String> transaction = reader.begin()) {
                    long xid = mark;
                    require(xid == FROZEN || transaction.isVisible(xid, transaction.snapshot()), "a row is lost");
                    return xid == FROZEN ? "read a frozen row" : "read an xid";
                }
            }
            case "checkpoint", "freeze" -> {
                return checkpoint(verb.equals("freeze"));
            }
            case "evict" -> durable.transactions().statuses.status(XID_ON_ANOTHER_PAGE);
            case "leave" -> clients.get(number - 1).close();
            case "close", "sync" -> {
                XidStatus before = number == 0 ? null : durable.transactions().status(baseXid + number);
                if (verb.equals("close")) {
                    durable.close();
                } else {
                    durable.sync();
                }
                if (before == XidStatus.COMMITTED) {
                    promise("COMMITTED " + number);
                    return verb + " kept it";
                }
            }
            default -> throw new IllegalArgumentException(verb);
        }
        return verb;
    }

    private void write(int number) throws IOException {
        try {
            subxid = open.get(number - 1).xid();
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
        promise("XID " + subxid);
        promise("TREE " + number + " " + subxid);
    }

    private String commit(String how, int number) {
        byte[] record = {(byte) number};
        String outcome = "COMMITTED";
        try {
            switch (how) {
                case "commit" -> open.get(number - 1).commitDurably(record);
                case "async" -> {
                    open.get(number - 1).commitAsynchronously(record);
                    outcome = "VISIBLE";
                }
                case "future" -> {
                    future = open.get(number - 1).commitWhenDurable(record);
                    outcome = "IN_FLIGHT";
                }
                default -> future.join();
            }
        } catch (CommitFailedException | CompletionException e) {
            CommitFailedException failure =
                    (CommitFailedException) (e instanceof CompletionException ? e.getCause() : e);
            require(!diskWorks || failure.getCause() instanceof TransactionCancelledException, "a commit failed: " + e);
            outcome = failure.outcome().name();
        }
        promise(outcome + " " + number);
        return outcome;
    }

    private String checkpoint(boolean freezes) throws IOException {
        StringBuilder included = new StringBuilder();
        durable.checkpoint(checkpoint -> {
            for (int number = 1; number <= TRANSACTIONS; number++) {
                long xid = baseXid + number;
                if (xid < frozenBefore) { // its status may be gone
                    included.append(frozenCommits.contains("" + number) ? number : "");
                } else if (checkpoint.includes(xid)) {
                    included.append(number);
                } else if (durable.transactions().status(xid) == XidStatus.COMMITTED) {
                    require(durable.transactions().oldestNeededXid() <= xid, "VersionsStay: the horizon has passed");
                }
            }
            promise("SAVED " + checkpoint.position() + " " + included);
            if (freezes && mark < checkpoint.horizon()) {
                mark = FROZEN;
                frozenBefore = checkpoint.horizon();
                frozenCommits = included.toString();
                checkpoint.frozenBefore(checkpoint.horizon());
            }
        });
        return "saved [" + included + "]" + (durable.transactions().statuses.oldestXid() > 0 ? " and truncated" : "");
    }

    private static DurableTransactions<String> open(long savedUpTo, DurableTransactions.Redo redo) throws IOException {
        Parker parker = new TimelessParker();
        DurableTransactions.Builder<String> builder = DurableTransactions.builder(
                        LockManagerOperations.<String>toy(parker).build())
                .log(WriteAheadLogOperations.small(parker).segmentBytes(48).bufferBytes(80))
                .takingOver(BASE_XID);
        builder.xidsAtOnce = 2;
        builder.stopwatch = Stopwatch.STOPPED;
        builder.statusOpener = (cache, path) -> Checkpointers.open(cache, path, PAGE_BYTES);
        return builder.open(DIRECTORY, savedUpTo, redo);
    }

    @Override
    protected void recover(List<String[]> promises) throws IOException {
        if (promises.isEmpty() && skipsTheOpening) {
            return; // every script begins alike, so a crash in the first opening is left to a few
        }
        if (!promises.isEmpty()) {
            baseXid = Long.parseLong(promises.get(0)[1]) - 1;
        }
        String[] saved = {"SAVED", "0", ""};
        for (String[] promise : promises) {
            saved = promise[0].equals("SAVED") ? promise : saved;
        }
        StringBuilder data = new StringBuilder(saved[2]);
        durable = open(Long.parseLong(saved[1]), (xid, record) -> {
            require(xid == baseXid + record[0], "a record has come back with another xid");
            require(data.indexOf("" + record[0]) < 0, "ExactlyOnce: a commit that was saved is replayed");
            data.append(record[0]);
        });
        long next = durable.connect("client").begin().xid();
        for (int number = 1; number <= TRANSACTIONS && baseXid + number < next; number++) {
            requireStatus(baseXid + number, data.indexOf("" + number) >= 0);
        }
        Map<Long, Boolean> subxidsKept = new TreeMap<>();
        for (String[] promise : promises) {
            boolean kept = data.indexOf(promise[1]) >= 0;
            switch (promise[0]) {
                case "XID" -> require(next > Long.parseLong(promise[1]), "XidsAreNeverReused");
                case "TREE" -> subxidsKept.put(Long.parseLong(promise[2]), kept);
                case "UNDONE" -> subxidsKept.put(Long.parseLong(promise[1]), false);
                case "COMMITTED" -> require(kept, "DurableFirst: a commit that was shown is lost");
                case "ABORTED" -> require(!kept, "UnknownStaysOpen: an abort has become a commit");
                default -> {}
            }
        }
        for (Map.Entry<Long, Boolean> entry : subxidsKept.entrySet()) {
            requireStatus(entry.getKey(), entry.getValue());
        }
    }

    private void requireStatus(long xid, boolean inTheData) throws IOException {
        if (xid >= durable.transactions().statuses.oldestXid()) {
            XidStatus status = durable.transactions().status(xid);
            require(
                    status == (inTheData ? XidStatus.COMMITTED : XidStatus.ABORTED),
                    "xid " + xid + " is " + status + ", but " + (inTheData ? "is" : "is not") + " in the data");
        }
    }
}
