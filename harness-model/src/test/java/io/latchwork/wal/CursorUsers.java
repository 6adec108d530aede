package io.latchwork.wal;

import io.latchwork.internal.Parker;
import io.latchwork.model.Clients;
import java.io.IOException;
import java.nio.file.Path;

/** Threads that share the {@link Cursors} of an empty log, one of which is open at first. No file is touched. */
public final class CursorUsers extends Clients implements LogCursor.Source {
    private final Cursors cursors = new Cursors(0);
    private final LogCursor first = open();
    private int readers; // plain, so that two readers at once are a data race

    public CursorUsers(String... arguments) {
        super(arguments[0]);
    }

    @Override
    protected String perform(String operation) throws IOException, InterruptedException {
        try {
            switch (operation) {
                case "open" -> open();
                case "poll" -> first.poll();
                case "next" -> first.next();
                case "close" -> first.close();
                case "flush" -> cursors.wake();
                case "discard" -> cursors.moveStartTo(0);
                case "close-the-log" -> cursors.close();
                default -> throw new IllegalArgumentException(operation);
            }
            return operation;
        } catch (IllegalStateException e) {
            return "refused";
        }
    }

    @Override
    protected String atRest() {
        require(readers == 0, "a reader is left");
        return "";
    }

    private LogCursor open() {
        Segments segments = new Segments(Path.of("log"), 32);
        return cursors.openAtStart(start ->
                new LogCursor(this, cursors, new RecordReader(segments, new Frames(1, 1), start), Parker.system()));
    }

    @Override
    public long durable() {
        return 0;
    }

    @Override
    public void refuseIfFailed() {
        readers++;
        readers--;
    }

    @Override
    public boolean canGrow() {
        return true;
    }
}
