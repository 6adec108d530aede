package io.latchwork.transactions;

import io.latchwork.groupclog.Checkpointers;
import io.latchwork.groupclog.CommitLog;
import io.latchwork.groupclog.XidStatus;
import io.latchwork.groupcommit.GroupCommit;
import io.latchwork.groupcommit.LogFile;
import io.latchwork.internal.Parker;
import io.latchwork.lockmanager.LockManagerOperations;
import io.latchwork.model.DiskClients;
import io.latchwork.transactions.Transactions.Transaction;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * Threads around the transactions 1 and 2, over the shipped log file and commit log. A commit record is one byte, the
 * transaction's number. The two xids are on different pages, of which one is cached.
 */
public final class Bankers extends DiskClients {
    private static final Path LOG = Path.of("log");
    private static final Path STATUSES = Path.of("xact");
    private static final int PAGE_BYTES = 8;
    private static final long BASE_XID = 30;
    private static final long XID_ON_ANOTHER_PAGE = 100;
    private static final int TRANSACTIONS = 2;

    private final List<Transaction<String>> open = new ArrayList<>();
    private LogFile log;
    private CommitLog statuses;
    private Transactions<String> system;

    public Bankers(String... arguments) {
        super(arguments);
    }

    @Override
    protected String perform(String verb, String object) throws IOException {
        int number = object.isEmpty() ? 0 : Integer.parseInt(object);
        switch (verb) {
            case "open" -> {
                log = LogFile.create(LOG, TRANSACTIONS);
                start(Checkpointers.open(CommitLog.builder(), STATUSES, PAGE_BYTES), BASE_XID);
                while (open.size() < TRANSACTIONS) {
                    open.add(system.connect("client").begin());
                    open.get(open.size() - 1).xid();
                }
            }
            case "commit" -> {
                return commit(number);
            }
            case "abort" -> {
                open.get(number - 1).close();
                promise("ABORTED " + number);
            }
            case "ask" -> {
                XidStatus told = system.status(BASE_XID + number);
                promise(told + " " + number);
                return "told " + told;
            }
            case "checkpoint" -> {
                XidStatus before = system.status(BASE_XID + number);
                statuses.checkpoint();
                promise(before + " " + number + " checkpointed");
            }
            case "evict" -> statuses.status(XID_ON_ANOTHER_PAGE);
            case "close" -> {
                statuses.close();
                log.close();
            }
            default -> throw new IllegalArgumentException(verb);
        }
        return verb;
    }

    private String commit(int number) {
        String outcome = "COMMITTED";
        try {
            open.get(number - 1).commit(xid -> log.append(new byte[] {(byte) number}));
        } catch (CommitFailedException e) {
            require(!diskWorks || isRefusal(e), "a commit has failed: " + e);
            outcome = e.outcome().name();
        }
        promise(outcome + " " + number);
        return outcome;
    }

    private void start(CommitLog opened, long lastXid) throws IOException {
        statuses = opened;
        GroupCommit commits = log == null
                ? GroupCommit.builder(upTo -> upTo).build()
                : GroupCommit.builderFor(log).noDelay().build();
        system = Transactions.start(
                LockManagerOperations.<String>toy(Parker.system()).build(), commits, statuses, lastXid);
    }

    @Override
    protected void recover(List<String[]> promises) throws IOException {
        String records = Files.exists(LOG) ? Files.readString(LOG) : "";
        CommitLog found = Checkpointers.open(CommitLog.builder(), STATUSES, PAGE_BYTES);
        long lastXid = BASE_XID;
        for (int number = 1; number <= TRANSACTIONS; number++) {
            long xid = BASE_XID + number;
            boolean isLogged = records.indexOf(number) >= 0;
            require(isLogged || !found.didCommit(xid), "DurableFirst: a status is on the disk ahead of its record");
            for (String[] promise : promises) {
                if (promise.length > 2 && promise[0].equals("COMMITTED") && promise[1].equals("" + number)) {
                    require(found.didCommit(xid), "a checkpoint has missed a commit");
                }
            }
            if (isLogged) {
                found.recoverCommit(xid);
                lastXid = xid;
            }
        }
        start(found, lastXid);
        for (String[] promise : promises) {
            boolean committed = system.status(BASE_XID + Integer.parseInt(promise[1])) == XidStatus.COMMITTED;
            require(committed || !promise[0].equals("COMMITTED"), "DurableFirst: a commit that was shown is lost");
            require(!committed || !promise[0].equals("ABORTED"), "UnknownStaysOpen: an abort has become a commit");
        }
    }
}
