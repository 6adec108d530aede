package io.latchwork.transactions;

import static io.latchwork.transactions.Durables.begin;
import static io.latchwork.transactions.Durables.bytes;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.lockmanager.LockManager;
import io.latchwork.testing.Background.Action;
import io.latchwork.testing.CloseSweeps;
import io.latchwork.testing.CloseSweeps.Race;
import io.latchwork.testing.FileCalls;
import io.latchwork.testing.OnWatchedFiles;
import io.latchwork.transactions.Transactions.Transaction;
import io.latchwork.wal.WriteAheadLog;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@ExtendWith(OnWatchedFiles.class)
class CloseSweepsTest {
    private final List<Long> replayed = new ArrayList<>();

    @ParameterizedTest
    @ValueSource(strings = {"commit", "future"})
    void aCommitThatIsAcknowledgedBesideAFailingCloseIsDurable(String form, @TempDir Path scratch) throws Exception {
        CloseSweeps.failEachWriteAndSync(scratch, directory -> {
            DurableTransactions<String> durable = open(directory);
            Transaction<String> earlier = begin(durable);
            Transaction<String> transaction = begin(durable);
            long xid = transaction.xid();
            return new Race(
                    () -> earlier.commitDurably(bytes("a")),
                    () -> {},
                    () -> {
                        perform(form, transaction);

                        return true;
                    },
                    durable::close,
                    durable::close,
                    copy -> {
                        open(copy).close();
                        assertTrue(replayed.contains(xid));
                    });
        });
    }

    /**
     * Each run is the restart of the one before, and has a transaction for each call. The last two are never ended, so no
     * abort records the highest xid.
     */
    @Test
    void anXidThatIsTakenDuringACloseIsNeverReused(@TempDir Path scratch) throws Exception {
        for (String state : List.of("", "xid", "savepoint", "savepoint xid")) {
            takeXidsAtEachFileCall(state, scratch.resolve("in " + state));
        }
    }

    private void takeXidsAtEachFileCall(String state, Path scratch) throws Exception {
        Path directory = Files.createDirectory(scratch).toRealPath();
        AtomicLong highest = new AtomicLong();
        try (FileCalls calls = CloseSweeps.watch(directory)) {
            DurableTransactions<String> durable = open(directory);
            int number = 0;
            for (boolean reached = true; reached; number++) {
                List<Action> others = new ArrayList<>();
                for (String call : List.of("commit", "future", "async", "xid", "savepoint xid")) {
                    Transaction<String> transaction = begin(durable);
                    highest.accumulateAndGet(perform(state, transaction), Math::max);
                    others.add(() -> highest.accumulateAndGet(perform(call, transaction), Math::max));
                }
                reached = CloseSweeps.atFileCall(calls, number, durable::close, others);
                durable = open(directory);
                try (Transaction<String> next = begin(durable)) {
                    assertTrue(next.xid() > highest.get(), "XidsAreNeverReused, at file call " + number);
                }
            }
            assertTrue(number > 1, "no file call was seen");
            durable.close();
        }
    }

    /** Returns the last xid that the calls gave, or zero. */
    private static long perform(String calls, Transaction<String> transaction) throws Exception {
        long xid = 0;
        for (String call : calls.split(" ", -1)) {
            switch (call) {
                case "xid" -> xid = transaction.xid();
                case "savepoint" -> transaction.savepoint();
                case "commit" -> xid = transaction.commitDurably(bytes("b"));
                case "future" -> xid = transaction.commitWhenDurable(bytes("b")).get();
                case "async" -> xid = transaction.commitAsynchronously(bytes("b"));
                default -> assertTrue(call.isEmpty(), call);
            }
        }
        return xid;
    }

    private DurableTransactions<String> open(Path directory) throws IOException {
        replayed.clear();
        DurableTransactions.Builder<String> small = DurableTransactions.builder(
                        LockManager.<String>builder().maxBackends(6).build())
                .log(WriteAheadLog.builder().segmentBytes(256).bufferBytes(256))
                .commitLogBuffers(1)
                .takingOver(32_000); // opening is quick near the end of a page of statuses
        small.xidsAtOnce = 20;
        return small.open(directory, 0, (xid, record) -> replayed.add(xid));
    }
}
