package io.latchwork.wal;

import io.latchwork.model.Clients;
import java.io.IOException;

/** Threads that ask how a {@link MemoryLog} is doing, while others use it. It has one record, and its flush fails. */
public final class Onlookers extends Clients {
    private final MemoryLog log = new MemoryLog(1, new StoppedClock());
    private final long end;

    public Onlookers(String... arguments) throws IOException {
        super(arguments[0]);
        log.failOnce();
        end = log.append("aaaa");
    }

    @Override
    protected String perform(String operation) {
        try {
            switch (operation) {
                case "count" -> {
                    return "counted " + log.background.promised();
                }
                case "promise" -> log.background.whenDurable(end).cancel(false);
                case "look" -> log.flushes.refuseIfFailed();
                case "sync" -> log.awaitDrained(end);
                case "close" -> log.close();
                default -> throw new IllegalArgumentException(operation);
            }
            return operation;
        } catch (IOException e) {
            require(e.getCause() != null, "a failure has lost its cause");
            return operation + " failed";
        }
    }

    @Override
    protected String atRest() {
        return perform("close");
    }
}
