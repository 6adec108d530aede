package io.latchwork.transactions;

import static io.latchwork.testing.Refusals.assertRefused;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class LoggedRecordTest {
    /** Lays a record out as the manual describes format 1. */
    private static byte[] laidOut(int kind, long xid, int count, long[] subxids, byte[] userBytes) {
        ByteBuffer fields = ByteBuffer.allocate(13 + 8 * subxids.length + userBytes.length);
        fields.put((byte) kind).putLong(xid).putInt(count);
        Arrays.stream(subxids).forEach(fields::putLong);
        return fields.put(userBytes).array();
    }

    private static byte[] header(int kind, long xid, int count, long... subxids) {
        return laidOut(kind, xid, count, subxids, new byte[0]);
    }

    @Test
    void aRecordOfAnySizeHasTheDocumentedLayoutAndComesBackWhole() throws IOException {
        Random random = new Random(1);
        for (long xid : new long[] {1, 1L << 31, 1L << 32, Long.MAX_VALUE - 70_001}) {
            for (int count : new int[] {0, 1, 2, 300, 70_000}) {
                for (int length : count > 2 ? new int[] {1} : new int[] {0, 7, 8, 70_000}) {
                    long[] subxids =
                            LongStream.rangeClosed(xid + 1, xid + count).toArray();
                    byte[] userBytes = new byte[length];
                    random.nextBytes(userBytes);
                    byte[] bytes = LoggedRecord.encode(xid, subxids, userBytes);
                    assertArrayEquals(laidOut(1, xid, count, subxids, userBytes), bytes);
                    LoggedRecord record = LoggedRecord.decode(0, bytes);
                    assertEquals(xid, record.xid);
                    assertArrayEquals(subxids, record.subxids);
                    assertArrayEquals(userBytes, record.userBytes());
                }
            }
        }
    }

    @Test
    void whatNoCommitCouldHaveWrittenIsRefused() {
        List<byte[]> foreign = List.of(
                new byte[0],
                Arrays.copyOf(header(1, 5, 0), 12),
                header(0, 5, 0),
                header(2, 5, 0),
                header(1, 0, 0),
                header(1, -5, 0),
                header(1, 5, -1),
                header(1, 5, 1),
                header(1, 5, 2, 6),
                header(1, 5, Integer.MAX_VALUE, 6),
                Arrays.copyOf(header(1, 5, 2, 6, 7), 28),
                header(1, 5, 1, 5),
                header(1, 5, 1, 4),
                header(1, 5, 2, 6, 6),
                header(1, 5, 2, 7, 6));
        for (byte[] bytes : foreign) {
            assertRefused(IOException.class, "at position 99 is not a commit", () -> LoggedRecord.decode(99, bytes));
        }
    }
}
