package io.latchwork.transactions;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import io.latchwork.LockMode;
import io.latchwork.groupclog.CommitLog;
import io.latchwork.groupclog.PageStore;
import io.latchwork.groupcommit.GroupCommit;
import io.latchwork.lockmanager.LockManager;
import io.latchwork.testing.Background;
import io.latchwork.testing.OtherJvm;
import io.latchwork.transactions.Transactions.Client;
import io.latchwork.transactions.Transactions.Transaction;
import java.io.IOException;
import java.util.Arrays;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.JRE;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The number of carriers is fixed when a JVM starts, so each run has its own. */
class VirtualThreadsTest {
    private static final int THREADS = 100_000;
    private static final int BACKENDS = 64;

    /** All the threads are alive at once. Half of them add to one of eight rows, and a few lock the whole table. */
    static final class Crowd {
        private final AtomicLong appended = new AtomicLong();
        private final long[] rows = new long[8];
        private final long[] lastWriters = new long[8];

        public static void main(String[] arguments) throws Exception {
            Object builder = Thread.class.getMethod("ofVirtual").invoke(null);
            new Crowd().run((ThreadFactory) Class.forName("java.lang.Thread$Builder")
                    .getMethod("factory")
                    .invoke(builder));
        }

        private void run(ThreadFactory threads) throws Exception {
            GroupCommit log = GroupCommit.builder(upTo -> {
                        LockSupport.parkNanos(1000);
                        return upTo;
                    })
                    .build();
            Transactions<Integer> system = Transactions.start(
                    LockManager.<Integer>builder().maxBackends(BACKENDS).build(),
                    log,
                    CommitLog.builder().open(PageStore.inMemory()),
                    0);
            Semaphore places = new Semaphore(BACKENDS);
            CountDownLatch allStarted = new CountDownLatch(THREADS);
            Background.together(threads, THREADS, number -> {
                allStarted.countDown();
                allStarted.await();
                places.acquire();
                try (Client<Integer> client = system.connect("client");
                        Transaction<Integer> transaction = client.begin()) {
                    work(transaction, number);
                } finally {
                    places.release();
                }
            });
            System.out.println(
                    Arrays.stream(rows).sum() + " added, " + log.statistics().commits() + " committed");
        }

        private void work(Transaction<Integer> transaction, int number) throws Exception {
            transaction.lock(-1, number % 1000 == 0 ? LockMode.ACCESS_EXCLUSIVE : LockMode.ROW_EXCLUSIVE);
            int row = number / 2 % rows.length;
            transaction.lock(row, number % 2 == 0 ? LockMode.EXCLUSIVE : LockMode.SHARE);
            assertFalse(transaction.snapshot().isRunning(lastWriters[row]));
            if (number % 2 == 0) {
                rows[row]++;
                lastWriters[row] = transaction.xid();
                transaction.commit(xid -> appended.incrementAndGet());
            }
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    @EnabledForJreRange(min = JRE.JAVA_21)
    void aHundredThousandAllFinish(int carriers) throws IOException {
        assertEquals(
                "50000 added, 50000 committed",
                OtherJvm.output(
                        Crowd.class,
                        "-Djdk.virtualThreadScheduler.parallelism=" + carriers,
                        "-Djdk.virtualThreadScheduler.maxPoolSize=" + carriers));
    }
}
