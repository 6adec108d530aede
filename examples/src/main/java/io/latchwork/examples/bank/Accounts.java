package io.latchwork.examples.bank;

import io.latchwork.procarray.Snapshot;
import io.latchwork.transactions.Transactions.Transaction;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/** A table in memory that keeps every version of a balance, newest first, so that readers wait for no writer. */
final class Accounts {
    /** The oldest version has no older one, and everyone sees it. */
    private record Version(long xid, long balance, @Nullable Version older) {}

    private final AtomicReferenceArray<Version> newest;

    Accounts(long[] balances) {
        newest = new AtomicReferenceArray<>(balances.length);
        for (int account = 0; account < balances.length; account++) {
            newest.set(account, new Version(0, balances[account], null));
        }
    }

    long balance(int account, Transaction<?> reader, Snapshot snapshot) throws IOException {
        Version version = newest.get(account);
        while (version.older() != null && !reader.isVisible(version.xid(), snapshot)) {
            version = version.older();
        }
        return version.balance();
    }

    /** Adds to a balance and returns the result. The writer locked the account before it took the snapshot. */
    long add(int account, long amount, Transaction<?> writer, Snapshot snapshot) throws IOException {
        long balance = balance(account, writer, snapshot) + amount;
        newest.set(account, new Version(writer.xid(), balance, newest.get(account)));
        return balance;
    }
}
