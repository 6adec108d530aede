package io.latchwork.promises;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.sun.management.ThreadMXBean;
import io.latchwork.LockMode;
import io.latchwork.groupclog.CommitLog;
import io.latchwork.groupclog.PageStore;
import io.latchwork.groupclog.XidStatus;
import io.latchwork.groupcommit.GroupCommit;
import io.latchwork.lockmanager.Backend;
import io.latchwork.lockmanager.LockManager;
import io.latchwork.lwlock.LWLock;
import io.latchwork.procarray.ProcArray;
import io.latchwork.readmostly.ReadMostlyLock;
import io.latchwork.testing.Background.Action;
import io.latchwork.transactions.Transactions;
import io.latchwork.waituntilfree.WaitUntilFree;
import io.latchwork.wal.WriteAheadLog;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import jdk.jfr.Recording;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openjdk.jol.info.ClassLayout;

/** The uncontended paths allocate nothing, even before the compiler has optimised them. */
class AllocationTest {
    private static final Duration SECOND = Duration.ofSeconds(1);

    private Object kept;

    @Test
    void theMeasureSeesAnAllocation() throws Exception {
        assertTrue(bytesPerCall(() -> kept = new int[4]) >= 16, String.valueOf(kept));
    }

    @Test
    void lwlock() throws Exception {
        LWLock lock = new LWLock();
        assertEquals(0, bytesPerCall(() -> {
            lock.lockExclusive();
            lock.downgrade();
            lock.lockShared();
            lock.unlockShared();
            lock.unlockShared();
            assertTrue(lock.tryLockExclusive(SECOND));
            lock.unlockExclusive();
            assertTrue(lock.lockExclusiveOrWait());
            lock.unlockExclusive();
        }));
    }

    @Test
    void aLockTakesAtMost32Bytes() {
        long bytes = sizeOf(new LWLock());
        assertTrue(bytes <= 32, bytes + " bytes");
    }

    @Test
    void readMostlyLock() throws Exception {
        ReadMostlyLock lock = new ReadMostlyLock();
        assertEquals(0, bytesPerCall(() -> {
            long first = lock.lockShared();
            lock.unlockShared(lock.tryLockShared(SECOND));
            lock.unlockShared(first);
            lock.lockExclusive();
            lock.unlockExclusive();
            assertTrue(lock.tryLockExclusive(SECOND));
            lock.unlockExclusive();
        }));
    }

    @Test
    void commitLog() throws Exception {
        CommitLog log = CommitLog.builder().open(PageStore.inMemory());
        assertEquals(0, bytesPerCall(() -> {
            log.setStatus(7, XidStatus.COMMITTED);
            assertTrue(log.didCommit(7));
        }));
    }

    @Test
    void procArray() throws Exception {
        ProcArray array = new ProcArray();
        ProcArray.Member member = array.connect();
        assertEquals(0, bytesPerCall(() -> {
            member.xid();
            member.end();
        }));
        assertEquals(0, bytesPerCall(() -> {
            kept = member.snapshot();
            member.end();
        }));
    }

    @Test
    void aReadOnlyTransactionAllocatesOnlyItsHandle() throws Exception {
        Transactions.Client<String> client = Transactions.start(
                        LockManager.<String>builder().build(),
                        GroupCommit.builder(upTo -> upTo).build(),
                        CommitLog.builder().open(PageStore.inMemory()),
                        0)
                .connect("reader");
        Action read = () -> {
            try (Transactions.Transaction<String> transaction = client.begin()) {
                kept = transaction;
                transaction.lock("t", LockMode.ACCESS_SHARE);
                transaction.snapshot();
            }
        };
        read.run();
        long handle = sizeOf(kept);
        assertEquals(handle, bytesPerCall(read));
    }

    @Test
    void waitUntilFree() throws Exception {
        WaitUntilFree work = WaitUntilFree.retrying();
        assertEquals(0, bytesPerCall(() -> {
            work.ensure(() -> false, () -> {});
            assertTrue(work.tryEnsure(() -> false, () -> {}, SECOND));
        }));
    }

    @Test
    void groupCommit() throws Exception {
        new Recording().close(); // the recorder stays started, and wants no events
        GroupCommit commit = GroupCommit.builder(upTo -> upTo).build();
        assertEquals(0, bytesPerCall(() -> {
            commit.awaitDurable(commit.durablePosition() + 1);
            commit.awaitDurable(commit.durablePosition() + 1, SECOND);
        }));
    }

    @Test
    void writeAheadLog(@TempDir Path directory) throws Exception {
        byte[] record = new byte[100];
        try (WriteAheadLog log = WriteAheadLog.builder().segmentBytes(1 << 20).open(directory)) {
            assertEquals(0, bytesPerCall(() -> {
                log.append(record);
                log.awaitDurable(log.durablePosition());
            }));
        }
    }

    @Test
    void lockManager() throws Exception {
        LockManager<String> locks = LockManager.<String>builder().build();
        Backend<String> backend = locks.connect("b1");
        locks.connect("b2").lock("t", LockMode.ACCESS_SHARE);
        assertEquals(0, bytesPerCall(() -> {
            backend.lock("t", LockMode.ROW_EXCLUSIVE);
            backend.lock("t", LockMode.ROW_EXCLUSIVE, SECOND);
            backend.unlock("t", LockMode.ROW_EXCLUSIVE);
            assertTrue(backend.tryLock("t", LockMode.SHARE_UPDATE_EXCLUSIVE));
            assertTrue(backend.tryLock("u", LockMode.ACCESS_EXCLUSIVE, SECOND));
            backend.lock("u", LockMode.SHARE, SECOND);
            backend.unlockAll();
        }));
    }

    private static long sizeOf(Object object) {
        // Otherwise JOL starts other JVMs to inspect this one, which takes seconds and is needed only for addresses.
        System.setProperty("jol.skipHotspotSAAttach", "true");
        return ClassLayout.parseInstance(object).instanceSize();
    }

    /** Rounds down, since the JVM itself allocates a little now and then, and any object is at least 16 bytes. */
    private static long bytesPerCall(Action action) throws Exception {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        int calls = 2000;
        for (int i = 0; i < 200; i++) {
            action.run();
        }
        long before = threads.getCurrentThreadAllocatedBytes();
        for (int i = 0; i < calls; i++) {
            action.run();
        }
        return (threads.getCurrentThreadAllocatedBytes() - before) / calls / 8 * 8;
    }
}
