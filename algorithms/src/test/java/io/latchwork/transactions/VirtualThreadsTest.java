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
import io.latchwork.testing.VirtualThreads;
import io.latchwork.transactions.Transactions.Client;
import io.latchwork.transactions.Transactions.Transaction;
import io.latchwork.wal.WriteAheadLog;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.JRE;
import org.junit.jupiter.api.io.TempDir;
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
            new Crowd().run(VirtualThreads.factory());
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

    /** Each thread commits in one of the three ways, and some then take a checkpoint. The saved data is a count. */
    static final class Committers {
        private static final int COUNT = 1500;

        private final Set<Long> xids = ConcurrentHashMap.newKeySet();
        private long savedPosition;
        private long savedCount;

        public static void main(String[] arguments) throws Exception {
            new Committers().run(Path.of(System.getProperty("directory")));
        }

        private void run(Path directory) throws Exception {
            try (DurableTransactions<String> durable = Durables.small()
                    .log(WriteAheadLog.builder().segmentBytes(4096).bufferBytes(512))
                    .open(directory, 0, (xid, record) -> {})) {
                Semaphore places = new Semaphore(BACKENDS);
                Background.together(VirtualThreads.factory(), COUNT, number -> {
                    places.acquire();
                    try (Client<String> client = durable.connect("client")) {
                        commit(client.begin(), number);
                        if (number % 100 == 0) {
                            durable.checkpoint(this::save);
                        }
                    } finally {
                        places.release();
                    }
                });
            }
            System.out.println(
                    savedCount + Durables.replayed(directory, savedPosition).size() + " kept");
        }

        private void commit(Transaction<String> transaction, int number) throws Exception {
            transaction.lock("row " + number % 32, LockMode.EXCLUSIVE);
            xids.add(transaction.xid());
            switch (number % 3) {
                case 0 -> transaction.commitDurably(new byte[16]);
                case 1 -> transaction.commitWhenDurable(new byte[16]).get();
                default -> transaction.commitAsynchronously(new byte[16]);
            }
        }

        private void save(Checkpoint checkpoint) throws IOException {
            savedPosition = checkpoint.position();
            savedCount = 0;
            for (long xid : xids) {
                savedCount += checkpoint.includes(xid) ? 1 : 0;
            }
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    @EnabledForJreRange(min = JRE.JAVA_21)
    void everyKindOfCommitIsKeptOnceBesideCheckpoints(int carriers, @TempDir Path directory) throws IOException {
        assertEquals(
                "1500 kept",
                OtherJvm.output(
                        Committers.class,
                        "-Ddirectory=" + directory,
                        "-Djdk.virtualThreadScheduler.parallelism=" + carriers,
                        "-Djdk.virtualThreadScheduler.maxPoolSize=" + carriers));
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
