package io.latchwork.transactions;

import static io.latchwork.LockMode.EXCLUSIVE;
import static io.latchwork.LockMode.SHARE;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.latchwork.groupclog.CommitLog;
import io.latchwork.groupclog.PageStore;
import io.latchwork.groupcommit.GroupCommit;
import io.latchwork.lockmanager.LockManager;
import io.latchwork.testing.OtherJvm;
import io.latchwork.transactions.Transactions.Client;
import io.latchwork.transactions.Transactions.Transaction;
import org.junit.jupiter.api.Test;

/** Injected errors do not show what the JVM itself allocates when code runs for the first time. */
class FullHeapTest {
    @Test
    void theFirstRollbackCancellationAndCloseOfAProcessTakeEffect() throws Exception {
        String expected = "locks 0, cancelled [true], horizon 2, subxid ABORTED, clients 1, rollbacks 1, aborts 1";
        assertEquals(expected, Engine.outcome(/* onAFullHeap= */ false));
        assertEquals(expected, OtherJvm.output(Engine.class, "-Xmx8m", "-XX:+UseSerialGC", "-XX:-UseTLAB"));
    }

    static final class Engine {
        private static Object[] ballast;

        public static void main(String[] arguments) throws Exception {
            System.out.println(outcome(/* onAFullHeap= */ true));
        }

        static String outcome(boolean onAFullHeap) throws Exception {
            LockManager<String> locks =
                    LockManager.<String>builder().maxBackends(2).build();
            CommitLog statuses = CommitLog.builder().buffers(1).open(PageStore.inMemory());
            Transactions<String> system =
                    Transactions.start(locks, GroupCommit.builder(upTo -> upTo).build(), statuses, 0);
            Client<String> leaver = system.connect("leaver");
            leaver.begin().xid();
            leaver.tryLock("table", SHARE);
            Transaction<String> stayer = system.connect("stayer").begin();
            PinnedSnapshot pin = stayer.pin(stayer.snapshot());
            Savepoint savepoint = stayer.savepoint();
            long subxid = stayer.xid();
            stayer.tryLock("row", EXCLUSIVE);
            AutoCloseable rollback = savepoint::rollback;
            for (int size = 1024; onAFullHeap && size > 0; size /= 32) {
                fill(size);
            }
            try {
                stayer.releaseSnapshots();
                pin.close();
                abort(rollback);
                stayer.cancel();
                abort(leaver);
            } finally {
                ballast = null;
            }
            TransactionStatistics counts = system.statistics();
            return String.format(
                    "locks %s, cancelled %s, horizon %s, subxid %s, clients %s, rollbacks %s, aborts %s",
                    locks.status().size(),
                    system.activity().stream().map(Activity::isCancelled).toList(),
                    system.oldestNeededXid(),
                    system.status(subxid),
                    counts.procArray().members(),
                    counts.rollbacks(),
                    counts.aborts());
        }

        private static void abort(AutoCloseable work) throws Exception {
            try {
                work.close();
            } catch (OutOfMemoryError notRecorded) {
                // The commit log needs memory to record an abort, which must have happened all the same.
            }
        }

        private static void fill(int size) {
            try {
                while (true) {
                    Object[] more = new Object[size];
                    more[0] = ballast;
                    ballast = more;
                }
            } catch (OutOfMemoryError full) {
                return;
            }
        }
    }
}
