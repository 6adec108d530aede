package io.latchwork.wal;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.latchwork.testing.OtherJvm;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LargestRecordTest {
    @Test
    void onlyARecordOfMoreThanAGibibyteIsRefusedForItsLength(@TempDir Path directory) throws IOException {
        Logs.small().open(directory).close();
        String output = OtherJvm.output(
                Appender.class,
                "-Xmx1100m",
                "-Xmn16m",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-Ddirectory=" + directory);
        assertEquals(
                List.of(
                        "the write-ahead log was opened read-only",
                        "a record can have at most 1073741824 bytes: 1073741825"),
                output.lines().toList());
    }

    /** The log is read-only, so that a record whose length is allowed need not be written. */
    static final class Appender {
        private static final int MOST_BYTES = 1 << 30;

        public static void main(String[] arguments) throws IOException {
            WriteAheadLog log = WriteAheadLog.openReadOnly(Path.of(System.getProperty("directory")));
            byte[] bytes = new byte[MOST_BYTES + 1];
            for (int length = MOST_BYTES; length <= bytes.length; length++) {
                try {
                    log.append(bytes, 0, length);
                } catch (IllegalStateException | IllegalArgumentException refused) {
                    System.out.println(refused.getMessage());
                }
            }
        }
    }
}
