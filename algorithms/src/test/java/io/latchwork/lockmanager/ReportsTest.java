package io.latchwork.lockmanager;

import static io.latchwork.LockMode.SHARE;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.latchwork.LockWait;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What a timeout and the statistics say. */
class ReportsTest {
    @Test
    void aTimeoutNamesTenBlockersAndCountsTheRest() {
        for (int count = 9; count <= 12; count++) {
            List<LockWait> blockers = Collections.nCopies(count, new LockWait("a", "t", SHARE, "b", true));
            LockTimeoutException late = new LockTimeoutException(blockers);
            assertEquals(blockers, late.blockers());
            assertEquals(
                    "timed out: "
                            + String.join(
                                    "; ", Collections.nCopies(Math.min(count, 10), "a waits for SHARE on t, held by b"))
                            + (count > 10 ? "; and " + (count - 10) + " more" : ""),
                    late.getMessage());
        }
    }

    @Test
    void aTimeoutIsSerializedWithoutItsKeys() throws Exception {
        LockTimeoutException late =
                new LockTimeoutException(List.of(new LockWait("a", new Object(), SHARE, "b", true)));
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(late);
        }
        try (ObjectInputStream in = new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray()))) {
            LockTimeoutException copy = (LockTimeoutException) in.readObject();
            assertEquals(late.getMessage(), copy.getMessage());
            assertEquals(List.of(), copy.blockers());
        }
    }

    @Test
    void statisticsAddUp() {
        LockManagerStatistics sum = new LockManagerStatistics(1, 2, 3, 4, 5, 600_000, 7, 8)
                .plus(new LockManagerStatistics(10, 20, 30, 40, 50, 6_000_000, 70, 80));
        assertEquals(
                "11 fast-path hits, 22 table requests, 33 transfers, 44 materialized VXIDs, 55 waits for 6.6 ms, "
                        + "77 timeouts, 88 deadlocks",
                sum.toString());
    }
}
