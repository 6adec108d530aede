package io.latchwork.promises;

import static io.latchwork.groupclog.XidStatus.ABORTED;
import static io.latchwork.groupclog.XidStatus.COMMITTED;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.latchwork.groupclog.CommitLog;
import io.latchwork.groupclog.PageStore;
import io.latchwork.groupcommit.LogFile;
import io.latchwork.testing.Episodes;
import io.latchwork.testing.Fault;
import io.latchwork.testing.Rewritten;
import io.latchwork.transactions.DurableTransactions;
import io.latchwork.transactions.Transactions.Transaction;
import io.latchwork.wal.WriteAheadLog;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An array is the caller's again once a call has ended, so the library must neither change it nor keep it. */
class CallersArraysTest {
    private interface TreeCall {
        void run(CommitLog log, long[] subxids) throws Exception;
    }

    private interface RecordCall {
        void run(byte[] record) throws Exception;
    }

    @Test
    @ExtendWith(Rewritten.class)
    void subxidsInAnyOrderEvenIfTheCallFails() throws Exception {
        List<TreeCall> calls = List.of(
                (log, subxids) -> log.setTreeStatus(1, subxids, COMMITTED, 0),
                (log, subxids) -> log.setTreeStatus(1, subxids, ABORTED, 0),
                (log, subxids) -> log.recoverCommit(1, subxids));
        for (TreeCall call : calls) {
            for (long[] subxids : new long[][] {{2}, {2, 70_000}, {70_000, 2}}) {
                Fault.ONE_ALLOCATION.atEachPoint(victim -> {
                    CommitLog log = CommitLog.builder().buffers(1).open(PageStore.inMemory());
                    long[] given = subxids.clone();
                    victim.run(() -> call.run(log, given));
                    assertArrayEquals(subxids, given);
                    new Episodes(log).assertOutOfReach(given);
                });
            }
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 4096, 5 << 20})
    void recordsThatFitABufferOrDoNot(int length, @TempDir Path folder) throws Exception {
        try (LogFile file = LogFile.create(folder.resolve("file"));
                WriteAheadLog log =
                        WriteAheadLog.builder().segmentBytes(1 << 20).open(folder.resolve("log"))) {
            assertGivenBack(length, file, file::append);
            assertGivenBack(length, file, record -> file.append(record, 0, length));
            assertGivenBack(length, log, log::append);
            assertGivenBack(length, log, record -> log.append(record, 0, length));
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 100_000})
    void recordsOfCommits(int length, @TempDir Path folder) throws Exception {
        try (DurableTransactions<String> durable = DurableTransactions.open(folder, 0, (xid, record) -> {})) {
            Transaction<String> first = durable.connect("waits").begin();
            Transaction<String> second = durable.connect("does not wait").begin();
            Transaction<String> third = durable.connect("gets a future").begin();
            CompletableFuture<?>[] done = {null};
            assertGivenBack(length, List.of(durable, first), first::commitDurably);
            assertGivenBack(length, List.of(durable, second), second::commitAsynchronously);
            assertGivenBack(length, List.of(durable, third), record -> done[0] = third.commitWhenDurable(record));
            assertEquals(3L, done[0].get());
        }
    }

    private static void assertGivenBack(int length, Object receiver, RecordCall call) throws Exception {
        byte[] record = new byte[length];
        new Random(1).nextBytes(record);
        byte[] given = record.clone();
        call.run(given);
        new Episodes(receiver).assertOutOfReach(given);
        assertArrayEquals(record, given);
    }
}
