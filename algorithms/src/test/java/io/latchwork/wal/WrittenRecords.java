package io.latchwork.wal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.zip.CRC32C;

/** Segments of 40 bytes that are written by hand, for the tests of readers. */
final class WrittenRecords {
    static final Frames FRAMES = new Frames(7, 1);
    static final int SEGMENT = 40;

    private WrittenRecords() {}

    /** Returns the bytes of a log that holds these records. */
    static byte[] framed(String... records) {
        ByteBuffer log = ByteBuffer.allocate(512);
        for (String record : records) {
            byte[] bytes = record.getBytes(UTF_8);
            byte[] header = new byte[Frames.HEADER_BYTES];
            CRC32C checksum = new CRC32C();
            checksum.update(bytes);
            FRAMES.writeHeader(header, log.position(), bytes.length, (int) checksum.getValue());
            log.put(header).put(bytes);
        }
        byte[] used = new byte[log.flip().remaining()];
        log.get(used);
        return used;
    }

    /** Writes the segments, and returns a reader at their start. */
    static RecordReader write(Path directory, String... records) throws IOException {
        byte[] log = framed(records);
        for (int at = 0; at < log.length; at += SEGMENT) {
            Files.write(Logs.segment(directory, at / SEGMENT), Arrays.copyOfRange(log, at, at + SEGMENT));
        }
        return new RecordReader(new Segments(directory, SEGMENT), FRAMES, 0);
    }
}
