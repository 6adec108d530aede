package io.latchwork.wal;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.latchwork.model.Clients;
import java.io.IOException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;

/**
 * Threads that use a {@link MemoryLog} in which a small record has bypassed the ring, and the flusher has not yet taken
 * it. Only then is there room for a second one to be handed over.
 */
public final class Bypassers extends Clients {
    private final MemoryLog log = new MemoryLog(1, new StoppedClock());
    private final long firstEnd;

    public Bypassers(String... arguments) throws IOException {
        super(arguments[0]);
        log.append("y".repeat(24));
        firstEnd = log.buffer.insert("aaaa".getBytes(US_ASCII), 0, 4, new LogBuffer.Room() {
            @Override
            public void awaitDrained(long position) throws IOException {
                log.awaitDrained(position);
                meanwhile("take-the-room"); // so that the record gives up on the ring
            }

            @Override
            public void provide(long end) {
                meanwhile("sync-all");
            }
        });
    }

    @Override
    protected String perform(String operation) throws IOException {
        return switch (operation) {
            case "append-a-large-one" -> "ends at " + log.append("b".repeat(MemoryLog.RING_BYTES));
            case "take-the-room" -> "ends at " + log.append("z".repeat(24));
            case "sync-all" -> atRest();
            case "sync" -> sync(firstEnd);
            default -> throw new IllegalArgumentException(operation);
        };
    }

    @Override
    protected String atRest() throws IOException {
        return sync(log.buffer.end());
    }

    /** The protocol lets no thread begin a call inside another. */
    private void meanwhile(String operation) {
        FutureTask<String> task = new FutureTask<>(() -> perform(operation));
        Thread other = new Thread(task);
        other.start();
        try {
            other.join();
            task.get();
        } catch (InterruptedException | ExecutionException e) {
            throw new AssertionError(e);
        }
    }

    private String sync(long end) throws IOException {
        log.awaitDrained(end);
        return "synced " + log.durableUpTo(end);
    }
}
