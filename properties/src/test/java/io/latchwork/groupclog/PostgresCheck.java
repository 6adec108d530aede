package io.latchwork.groupclog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.latchwork.kit.Checked;
import io.latchwork.kit.Verdict;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The resources were recorded for this project from PostgreSQL 18.6: its {@code pg_xact} after 70,002 transactions, and
 * what {@code pg_xact_status()} said of each.
 */
class PostgresCheck {
    @Test
    void readsAndWritesTheBytesOfPostgres(@TempDir Path theirs, @TempDir Path ours) throws IOException {
        byte[] segment = resource("pg_xact/0000");
        Files.write(theirs.resolve("0000"), segment);
        List<String> lines =
                new String(resource("pg_xact-statuses.txt"), UTF_8).lines().toList();
        int first = Integer.parseInt(lines.get(1).substring("first ".length()));
        String letters = String.join("", lines.subList(2, lines.size()));
        assertEquals(70_002, letters.length());
        try (CommitLog read = CommitLog.open(theirs);
                CommitLog written = CommitLog.builder().buffers(1).open(ours)) {
            for (int xid = 0; xid < first; xid++) { // those of initdb, for which there is no second source
                written.setStatus(xid, read.status(xid));
            }
            for (int i = 0; i < letters.length(); i++) {
                XidStatus status = letters.charAt(i) == 'c' ? XidStatus.COMMITTED : XidStatus.ABORTED;
                assertEquals(status, read.status(first + i), "xid " + (first + i));
                written.setStatus(first + i, status);
            }
            assertEquals(first + letters.length(), read.firstUnusedXid());
        }
        assertArrayEquals(segment, Files.readAllBytes(ours.resolve("0000")));
        assertArrayEquals(segment, Files.readAllBytes(theirs.resolve("0000")));
        Checked.within(Verdict.COMPLETE, "one pg_xact of 70,002 transactions from PostgreSQL 18.6");
    }

    private static byte[] resource(String name) throws IOException {
        try (InputStream bytes = PostgresCheck.class.getResourceAsStream(name)) {
            return bytes.readAllBytes();
        }
    }
}
