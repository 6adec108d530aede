package io.latchwork.transactions;

import static io.latchwork.testing.Workload.Trait.REPEATABLE;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.groupclog.XidStatus;
import io.latchwork.kit.Checked;
import io.latchwork.kit.Settings;
import io.latchwork.kit.Verdict;
import io.latchwork.lockmanager.LockManager;
import io.latchwork.testing.FileSweeps;
import io.latchwork.testing.OnWatchedFiles;
import io.latchwork.testing.Workload;
import io.latchwork.transactions.Transactions.Client;
import io.latchwork.transactions.Transactions.Transaction;
import io.latchwork.wal.WriteAheadLog;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** What {@link DurableTransactions} promises of its files, whatever happens at any one call on them. */
@ExtendWith(OnWatchedFiles.class)
class DirectorySweepsCheck {
    private static final long FIRST_XID = 32_700; // opening is quick near the end of a page of statuses

    @Test
    void commitsSurviveTroubleAtEachFileCall(@TempDir Path scratch) throws Exception {
        FileSweeps sweeps = new FileSweeps(scratch, User::new);
        sweeps.failEachSync();
        int stride = Settings.bound(5, 1); // the two logs have full sweeps of their own
        sweeps.sampleOneIn(stride);
        sweeps.harmAFileAtEachCall();
        sweeps.openASecondWriterAtEachCall();
        sweeps.failEachCallAndEachRepeat();
        sweeps.damageTheLastFlushAfterEachKill();
        new FileSweeps(scratch, LargeUser::new).failEachSyncOfTheWork();
        Checked.within(
                Verdict.SAMPLED, "one workload with each sync failing, and other trouble at 1 file call in " + stride);
    }

    private static DurableTransactions.Builder<String> builder() {
        return DurableTransactions.builder(
                        LockManager.<String>builder().maxBackends(2).build())
                .takingOver(FIRST_XID - 1);
    }

    private static class User implements Workload {
        interface Ending {
            void end(Transaction<String> transaction) throws IOException;
        }

        private final Path home;
        private final List<Long> handedOut = new ArrayList<>();
        private final Set<Long> committed = new HashSet<>();
        private final Set<Long> aborted = new HashSet<>();
        private final Set<Long> saved = new HashSet<>();
        private long savedUpTo;
        private long frozenBefore;
        DurableTransactions<String> durable;

        User(Path home) {
            this.home = home;
        }

        DurableTransactions.Builder<String> sizes() {
            DurableTransactions.Builder<String> builder =
                    builder().log(WriteAheadLog.builder().segmentBytes(8192).bufferBytes(16_384));
            builder.xidsAtOnce = 2;
            return builder;
        }

        @Override
        public void open() throws IOException {
            durable = sizes().open(home, savedUpTo, (xid, record) -> {});
        }

        @Override
        public Closeable openAnother() throws IOException {
            return sizes().open(home, savedUpTo, (xid, record) -> {});
        }

        @Override
        public List<Step> work() {
            return List.of(
                    Step.of("commit into a new segment", () -> commit(9000)),
                    Step.of("abort", () -> inATransaction(open -> aborted.add(open.xid())), REPEATABLE),
                    Step.of("commit asynchronously", this::commitAsynchronously),
                    Step.of("checkpoint", this::checkpoint, REPEATABLE));
        }

        void inATransaction(Ending ending) throws IOException {
            try (Client<String> client = durable.connect("user");
                    Transaction<String> transaction = client.begin()) {
                long xid = transaction.xid();
                assertTrue(handedOut.isEmpty() || xid > handedOut.get(handedOut.size() - 1), "an xid is used again");
                handedOut.add(xid);
                ending.end(transaction);
            }
        }

        void commit(int bytes) throws IOException {
            byte[] record = new byte[bytes];
            Arrays.fill(record, (byte) 1);
            inATransaction(transaction -> committed.add(transaction.commitDurably(record)));
        }

        void commitAsynchronously() throws IOException {
            inATransaction(transaction -> {
                long xid = transaction.commitAsynchronously(new byte[1]);
                durable.sync();
                committed.add(xid);
            });
        }

        /** Only the first xid is frozen, so that there are still others to ask about. */
        void checkpoint() throws IOException {
            durable.checkpoint(checkpoint -> {
                List<Long> included = new ArrayList<>();
                for (long xid : handedOut) {
                    if (xid >= frozenBefore && checkpoint.includes(xid)) {
                        included.add(xid);
                    }
                }
                saved.addAll(included);
                savedUpTo = checkpoint.position();
                frozenBefore = Math.min(FIRST_XID + 1, checkpoint.horizon());
                checkpoint.frozenBefore(frozenBefore);
            });
        }

        @Override
        public void flushOneMore() throws IOException {
            commit(1);
        }

        @Override
        public void ask() throws IOException {
            assertOutcomes(committed, durable);
        }

        private void assertOutcomes(Set<Long> commits, DurableTransactions<String> found) throws IOException {
            for (long xid : handedOut) {
                if (xid >= frozenBefore && (commits.contains(xid) || aborted.contains(xid))) {
                    XidStatus promised = commits.contains(xid) ? XidStatus.COMMITTED : XidStatus.ABORTED;
                    assertEquals(promised, found.transactions().status(xid), () -> "xid " + xid);
                }
            }
        }

        @Override
        public void close() throws IOException {
            DurableTransactions<String> closing = durable;
            durable = null;
            if (closing != null) {
                closing.close();
            }
        }

        @Override
        public Promise promise() {
            Set<Long> promised = new HashSet<>(committed);
            long lastXid = handedOut.isEmpty() ? 0 : handedOut.get(handedOut.size() - 1);
            return copy -> {
                Set<Long> data = new HashSet<>(saved);
                try (DurableTransactions<String> recovered =
                        sizes().open(copy, savedUpTo, (xid, record) -> assertTrue(data.add(xid), "applied twice"))) {
                    assertTrue(data.containsAll(promised), "commits are lost");
                    assertOutcomes(data, recovered);
                    assertFalse(data.stream().anyMatch(aborted::contains), "an abort has committed");
                    assertTrue(recovered.connect("next").begin().xid() > lastXid, "an xid is used again");
                }
            };
        }

        @Override
        public boolean holdsData(String name) {
            return name.endsWith(".wal");
        }

        @Override
        public boolean noticesOverwriting(String name) {
            return name.equals("0000") || name.equals("latchwork.horizon");
        }
    }

    private static final class LargeUser extends User {
        LargeUser(Path home) {
            super(home);
        }

        @Override
        DurableTransactions.Builder<String> sizes() {
            return builder().log(WriteAheadLog.builder().segmentBytes(2 << 20));
        }

        @Override
        public List<Step> work() {
            return List.of(Step.of("commit 2 MiB", () -> commit(2 << 20)), Step.of("checkpoint", this::checkpoint));
        }
    }
}
