package io.latchwork.wal;

import io.latchwork.internal.Parker;
import io.latchwork.model.DiskClients;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/** A cursor that looks for what is not there, in a log of one empty record. A search with no end shows as a livelock. */
public final class Misreaders extends DiskClients implements LogCursor.Source {
    private final Frames frames = new Frames(1, 1);
    private final Segments segments = new Segments(Path.of(""), 32);

    public Misreaders(String... arguments) {
        super(arguments);
    }

    @Override
    protected String perform(String verb, String object) throws IOException {
        if (verb.equals("write")) {
            byte[] header = new byte[Frames.HEADER_BYTES];
            frames.writeHeader(header, 0, 0, 0);
            Files.write(segments.file(0), Arrays.copyOf(header, Integer.parseInt(object)));
            return verb;
        }
        RecordReader reader = new RecordReader(segments, frames, 0);
        try (LogCursor cursor = new LogCursor(this, new Cursors(0), reader, Parker.system())) {
            cursor.seek(Long.parseLong(object));
        } catch (IOException | IllegalArgumentException refused) {
            return refused.getMessage();
        }
        throw new AssertionError("a cursor begins inside a record");
    }

    @Override
    protected void recover(List<String[]> promises) {}

    @Override
    public long durable() {
        return Frames.HEADER_BYTES;
    }

    @Override
    public void refuseIfFailed() {}

    @Override
    public boolean canGrow() {
        return false;
    }
}
