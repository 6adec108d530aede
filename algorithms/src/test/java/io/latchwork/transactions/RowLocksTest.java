package io.latchwork.transactions;

import static io.latchwork.groupclog.XidStatus.COMMITTED;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.DeadlockException;
import io.latchwork.testing.Background;
import io.latchwork.testing.OtherJvm;
import io.latchwork.testing.VirtualThreads;
import io.latchwork.transactions.Transactions.Client;
import io.latchwork.transactions.Transactions.Transaction;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.JRE;

/** Workers add to rows that are locked only by the xids in them, while they roll back, deadlock and are cancelled. */
class RowLocksTest {
    static final class Crowd extends InMemory {
        /** A row's newest version, and the one that counts if this is aborted. */
        private record Version(long xid, int value, int valueBefore) {}

        private final List<AtomicReference<Version>> rows =
                List.of(new AtomicReference<>(new Version(0, 0, 0)), new AtomicReference<>(new Version(0, 0, 0)));
        private final AtomicInteger added = new AtomicInteger();
        private final Semaphore places = new Semaphore(8);

        public static void main(String[] arguments) throws Exception {
            ThreadFactory threads = VirtualThreads.factory();
            new Crowd().run(threads, 5000);
            System.out.println("nothing was lost");
        }

        void run(ThreadFactory threads, int count) throws Exception {
            Background.together(threads, count, number -> {
                places.acquire();
                try (Client<String> client = system.connect("worker");
                        Transaction<String> transaction = client.begin()) {
                    work(client, transaction, number);
                } catch (TransactionCancelledException | DeadlockException expected) {
                    // It has added nothing.
                } catch (CommitFailedException e) {
                    assertInstanceOf(TransactionCancelledException.class, e.getCause());
                } finally {
                    places.release();
                }
            });
            system.shutdown();
            assertTrue(added.get() > 0);
            assertEquals(
                    added.get(),
                    valueOf(rows.get(0).get()) + valueOf(rows.get(1).get()));
            assertEquals(List.of(), system.activity());
        }

        private void work(Client<String> client, Transaction<String> transaction, int number) throws Exception {
            if (number % 16 == 15) {
                system.activity().get(0).cancel();
                client.awaitOlderSnapshots(transaction.snapshot());
                return;
            }
            transaction.snapshot();
            add(transaction, rows.get(number % 2));
            Savepoint savepoint = transaction.savepoint();
            add(transaction, rows.get(1 - number % 2));
            if (number % 3 == 0) {
                savepoint.rollback();
            }
            commit(transaction);
            added.addAndGet(number % 3 == 0 ? 1 : 2);
        }

        private void add(Transaction<String> transaction, AtomicReference<Version> row) throws Exception {
            while (true) {
                Version newest = row.get();
                transaction.awaitEnd(newest.xid());
                int value = valueOf(newest);
                if (row.compareAndSet(newest, new Version(transaction.xid(), value + 1, value))) {
                    LockSupport.parkNanos(1000); // so that others find the row locked
                    return;
                }
            }
        }

        private int valueOf(Version version) throws IOException {
            return system.status(version.xid()) == COMMITTED ? version.value() : version.valueBefore();
        }
    }

    @Test
    void noAdditionIsLost() throws Exception {
        new Crowd().run(Thread::new, 500);
    }

    @Test
    @EnabledForJreRange(min = JRE.JAVA_21)
    void noAdditionIsLostOnVirtualThreadsWithOneCarrier() throws IOException {
        assertEquals(
                "nothing was lost",
                OtherJvm.output(
                        Crowd.class,
                        "-Djdk.virtualThreadScheduler.parallelism=1",
                        "-Djdk.virtualThreadScheduler.maxPoolSize=1"));
    }
}
