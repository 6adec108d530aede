package io.latchwork.transactions;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.latchwork.lockmanager.LockManager;
import io.latchwork.transactions.Transactions.Transaction;
import io.latchwork.wal.GatedDevice;
import io.latchwork.wal.WriteAheadLog;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** What the tests of a directory have in common. Records are text, so that a failure is easy to read. */
final class Durables {
    static final int SEGMENT = 256;

    private Durables() {}

    /** Waiters check for a deadlock at once, so that a test need not wait a second to see one asleep. */
    static DurableTransactions.Builder<String> small() {
        return DurableTransactions.builder(LockManager.<String>builder()
                        .deadlockTimeout(Duration.ZERO)
                        .build())
                .log(WriteAheadLog.builder().segmentBytes(SEGMENT));
    }

    static DurableTransactions<String> open(Path directory) throws IOException {
        return small().open(directory, 0, (xid, record) -> {});
    }

    static DurableTransactions<String> open(Path directory, GatedDevice device) throws IOException {
        return small().log(device.beneath(WriteAheadLog.builder().segmentBytes(1 << 16)))
                .open(directory, 0, (xid, record) -> {});
    }

    static Transaction<String> begin(DurableTransactions<String> durable) throws IOException {
        return durable.connect("test").begin();
    }

    static long commit(DurableTransactions<String> durable, String record) throws IOException {
        return begin(durable).commitDurably(bytes(record));
    }

    static byte[] bytes(String record) {
        return record.getBytes(UTF_8);
    }

    /** Takes a checkpoint, and returns its position. */
    static long checkpoint(DurableTransactions<String> durable) throws IOException {
        long[] position = new long[1];
        durable.checkpoint(checkpoint -> position[0] = checkpoint.position());
        return position[0];
    }

    /** Returns what opening hands back, as "xid:record". */
    static List<String> replayed(Path directory, long savedUpTo) throws IOException {
        List<String> records = new ArrayList<>();
        small().open(directory, savedUpTo, (xid, record) -> records.add(xid + ":" + new String(record, UTF_8)))
                .close();
        return records;
    }

    /** A copy of an open directory is what a killed process leaves. */
    static Path copy(Path from, Path to) throws IOException {
        try (Stream<Path> files = Files.walk(from)) {
            for (Path file : files.toList()) {
                Files.copy(file, to.resolve(from.relativize(file)));
            }
        }
        return to;
    }

    /** Returns the files under a directory that this process has open. It works only on Linux. */
    static List<Path> openFiles(Path directory) throws IOException {
        List<Path> files = new ArrayList<>();
        Path real = directory.toRealPath();
        for (File descriptor : new File("/proc/self/fd").listFiles()) {
            try {
                files.add(Files.readSymbolicLink(descriptor.toPath()));
            } catch (IOException closedMeanwhile) {
                // such as the one with which they were listed
            }
        }
        files.removeIf(file -> !file.startsWith(real));
        return files;
    }

    static void delete(Path tree) throws IOException {
        try (Stream<Path> files = Files.walk(tree)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(file);
            }
        }
    }
}
