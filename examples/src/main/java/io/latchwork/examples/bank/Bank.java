package io.latchwork.examples.bank;

import io.latchwork.DeadlockException;
import io.latchwork.LockMode;
import io.latchwork.groupclog.CommitLog;
import io.latchwork.groupcommit.CommitStatistics;
import io.latchwork.groupcommit.GroupCommit;
import io.latchwork.groupcommit.LogFile;
import io.latchwork.lockmanager.LockManager;
import io.latchwork.procarray.Snapshot;
import io.latchwork.transactions.Transactions;
import io.latchwork.transactions.Transactions.Client;
import io.latchwork.transactions.Transactions.Transaction;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Objects;
import java.util.Optional;

/** Accounts whose transfers are atomic and survive a crash. Opening it replays the whole log. */
public final class Bank implements Closeable {
    public static final int ACCOUNTS = 1000;
    public static final int OPENING_BALANCE = 100;
    public static final long TOTAL = (long) ACCOUNTS * OPENING_BALANCE;
    /** The lock key of the table. That of an account is its number. */
    private static final int TABLE = -1;

    private final CommitLog statuses;
    private final LogFile log;
    private final GroupCommit flushes;
    private final Transactions<Integer> transactions;
    private Accounts accounts; // under the table's lock

    private Bank(Disk disk, CommitLog statuses) throws IOException {
        this.statuses = statuses;
        long[] balances = new long[ACCOUNTS];
        BitSet logged = replay(disk, balances);
        long end = (long) logged.cardinality() * Entry.BYTES;
        long lastXid = Math.max(0, logged.length() - 1);
        // A commit is durable before its status is set, so a status without a record means damage, not a torn tail.
        for (long xid = statuses.firstUnusedXid() - 1; xid >= statuses.oldestXid(); xid--) {
            if (statuses.didCommit(xid) && !logged.get(Math.toIntExact(xid))) {
                throw new IOException("the log is damaged: it ends at byte " + end + " without committed xid " + xid);
            }
        }
        accounts = new Accounts(balances);
        log = disk.resumeLog(end);
        for (int xid : logged.stream().toArray()) {
            statuses.recoverCommit(xid);
        }

        flushes = GroupCommit.builderFor(log).build();
        transactions = Transactions.start(LockManager.<Integer>builder().build(), flushes, statuses, lastXid);
    }

    public static Bank open(Disk disk) throws IOException {
        CommitLog statuses = disk.openStatuses(); // first, because it keeps other processes out
        try {
            return new Bank(disk, statuses);
        } catch (IOException | RuntimeException e) {
            statuses.abandon(); // recovery starts again from the log
            throw e;
        }
    }

    /** Works out the balances, and returns the xids that have a record. */
    private static BitSet replay(Disk disk, long[] balances) throws IOException {
        Arrays.fill(balances, OPENING_BALANCE);
        BitSet logged = new BitSet();
        try (InputStream records = disk.readLog()) {
            for (Optional<Entry> next = Entry.read(records); next.isPresent(); next = Entry.read(records)) {
                Entry entry = next.get();
                balances[entry.from()] -= entry.amount();
                balances[entry.to()] += entry.amount();
                logged.set(Math.toIntExact(entry.xid()));
            }
        }
        return logged;
    }

    public Transactions<Integer> transactions() {
        return transactions;
    }

    public CommitStatistics statistics() {
        return flushes.statistics();
    }

    /** Returns the transfer's entry once it is durable, or nothing if the money is not there. */
    public Optional<Entry> transfer(Client<Integer> client, int from, int to, int amount)
            throws IOException, DeadlockException, InterruptedException {
        Objects.checkIndex(from, ACCOUNTS);
        Objects.checkIndex(to, ACCOUNTS);
        if (amount <= 0 || from == to) {
            throw new IllegalArgumentException("a transfer needs two accounts and an amount above zero");
        }
        try (Transaction<Integer> transaction = client.begin()) {
            transaction.lock(TABLE, LockMode.ROW_EXCLUSIVE);
            transaction.lock(Math.min(from, to), LockMode.EXCLUSIVE);
            transaction.lock(Math.max(from, to), LockMode.EXCLUSIVE);
            Snapshot snapshot = transaction.snapshot(); // after the locks, to see what their last holders did
            if (accounts.add(from, -amount, transaction, snapshot) < 0) {
                return Optional.empty(); // closing aborts, so nobody ever sees the overdraft
            }
            accounts.add(to, amount, transaction, snapshot);
            Entry entry = new Entry(transaction.xid(), from, to, amount);
            byte[] record = entry.toBytes();
            transaction.commit(xid -> log.append(record));
            return Optional.of(entry);
        }
    }

    /** Returns every balance as of one instant, and holds up no transfer. */
    public long[] balances(Client<Integer> client) throws IOException, DeadlockException, InterruptedException {
        try (Transaction<Integer> transaction = client.begin()) {
            transaction.lock(TABLE, LockMode.ACCESS_SHARE);
            return balances(transaction);
        }
    }

    /** Rewrites the table under its strongest lock, which drops the old versions, and then takes a checkpoint. */
    public void changeSchema(Client<Integer> client) throws IOException, DeadlockException, InterruptedException {
        try (Transaction<Integer> transaction = client.begin()) {
            transaction.lock(TABLE, LockMode.ACCESS_EXCLUSIVE);
            accounts = new Accounts(balances(transaction));
            byte[] record = new Entry(transaction.xid(), 0, 0, 0).toBytes();
            transaction.commit(xid -> log.append(record));
        }
        statuses.checkpoint();
    }

    @Override
    public void close() throws IOException {
        try (statuses) {
            log.close();
        }
    }

    private long[] balances(Transaction<Integer> transaction) throws IOException {
        Snapshot snapshot = transaction.snapshot();
        long[] balances = new long[ACCOUNTS];
        for (int account = 0; account < ACCOUNTS; account++) {
            balances[account] = accounts.balance(account, transaction, snapshot);
        }
        return balances;
    }
}
