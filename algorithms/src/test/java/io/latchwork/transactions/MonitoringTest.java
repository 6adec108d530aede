package io.latchwork.transactions;

import static io.latchwork.LockMode.EXCLUSIVE;
import static io.latchwork.LockMode.SHARE;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.LockWait;
import io.latchwork.testing.Background;
import io.latchwork.testing.HandClock;
import io.latchwork.transactions.Transactions.Client;
import io.latchwork.transactions.Transactions.Transaction;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;

/** The numbers that listings and statistics give, by a clock that moves by hand. */
class MonitoringTest extends InMemory {
    private final HandClock clock = HandClock.showing(Duration.ofHours(1));
    private final Transactions<String> timed = timedBy(clock);

    @Test
    void aRowNeedsTheLowerOfItsXidAndItsSnapshot() throws IOException {
        Transaction<String> first = timed.connect("first").begin();
        first.xid();
        Transaction<String> second = timed.connect("second").begin();
        second.xid();
        second.snapshot();
        first.close();
        Activity row = timed.activity().get(0);
        assertEquals(
                List.of(OptionalLong.of(2), OptionalLong.of(1), OptionalLong.of(1)),
                List.of(row.xid(), row.snapshotXmin(), row.oldestNeededXid()));
    }

    @Test
    void amongEqualsTheOldestComesFirst() throws IOException {
        List<Client<String>> clients = List.of(timed.connect("a"), timed.connect("b"), timed.connect("c"));
        for (int index : new int[] {1, 2, 0}) {
            clients.get(index).begin();
            clock.pass(Duration.ofMillis(1));
        }
        assertEquals(
                List.of("b 3", "c 2", "a 1"),
                timed.activity().stream()
                        .map(row -> row.clientName() + " " + row.age().toMillis())
                        .toList());
        assertThrows(UnsupportedOperationException.class, timed.activity()::clear);
    }

    @Test
    void aTransactionThatBeginsDuringAListingHasNoNegativeAge() {
        Client<String> client = timed.connect("young");
        clock.afterNextReading(() -> {
            clock.pass(Duration.ofMillis(1));
            client.begin();
        });
        assertEquals(
                List.of(Duration.ZERO),
                timed.activity().stream().map(Activity::age).toList());
    }

    @Test
    void aRowKeepsThePhaseThatItFound() throws IOException {
        Transaction<String> writer = timed.connect("writer").begin();
        writer.xid();
        List<Activity> rows = new ArrayList<>(timed.activity());
        writer.commit(xid -> {
            rows.addAll(timed.activity());
            return xid;
        });
        assertEquals(
                List.of("writer: transaction, 0 ms old, xid 1", "writer: transaction, 0 ms old, xid 1, committing"),
                rows.stream().map(Activity::toString).toList());
        assertEquals(List.of(), timed.activity());
    }

    @Test
    void onlyTheRowOfTheWaitingTransactionHasBlockers() throws Exception {
        Client<String> client = timed.connect("blocked");
        Transaction<String> earlier = client.begin();
        Activity ended = timed.activity().get(0);
        PinnedSnapshot pin = earlier.pin(earlier.snapshot());
        earlier.close();
        Activity pinned = timed.activity().get(0);
        pin.close();
        Transaction<String> blocked = client.begin();
        Activity open = timed.activity().get(0);
        Client<String> holder = timed.connect("holder");
        holder.lock("table", EXCLUSIVE);
        Background<?> waiter =
                Background.run(() -> blocked.lock("table", SHARE)).asleep();
        assertEquals(List.of(new LockWait("blocked", "table", SHARE, "holder", true)), open.blockers());
        assertEquals(List.of(), ended.blockers());
        assertEquals(List.of(), pinned.blockers());
        holder.close();
        waiter.result();
    }

    @Test
    void eachCountHasItsOwnNumberBeforeAndAfterItsClientCloses() throws Exception {
        Client<String> client = timed.connect("counted");
        Transaction<String> owner = timed.connect("owner").begin();
        long xid = owner.xid();
        for (int round = 0; round < 5; round++) {
            try (Transaction<String> transaction = client.begin()) {
                transaction.xid();
                clock.afterNextReading(() -> clock.pass(Duration.ofSeconds(2)));
                assertFalse(transaction.tryAwaitEnd(xid, Duration.ZERO));
                assertTrue(transaction.tryAwaitEnd(0, Duration.ZERO)); // it has finished, so this is not counted
                if (round < 4) {
                    transaction.savepoint().rollback();
                }
                if (round < 2) {
                    commit(transaction);
                } else if (round == 2) {
                    transaction.cancel();
                    transaction.cancel();
                }
            }
        }
        for (int look = 0; look < 2; look++) {
            TransactionStatistics counts = timed.statistics();
            assertEquals(
                    List.of(6L, 2L, 3L, 4L, 1L, 5L, 10L),
                    List.of(
                            counts.transactions(),
                            counts.commits(),
                            counts.aborts(),
                            counts.rollbacks(),
                            counts.cancellations(),
                            counts.xidWaits(),
                            counts.xidWaitTime().toSeconds()));
            assertEquals(
                    "6 transactions, 2 commits, 3 aborts, 4 rollbacks, 1 cancellations, 5 xid waits taking PT10S; "
                            + counts.procArray(),
                    counts.toString());
            client.close();
        }
    }
}
