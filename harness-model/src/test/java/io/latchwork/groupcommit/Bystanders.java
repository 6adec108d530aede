package io.latchwork.groupcommit;

import io.latchwork.internal.Stopwatch;
import io.latchwork.model.Clients;
import java.io.IOException;

/** Calls on a log and its group commit, over a storage that only counts. A script may start with {@code failing-}. */
public final class Bystanders extends Clients implements Storage {
    private final IOException fault = new IOException("the disk is gone");
    private final boolean syncFails;
    private final LogFile log = new LogFile(this, 0, new byte[1]);
    private final GroupCommit commit =
            GroupCommit.builderFor(log).noDelay().stopwatch(Stopwatch.STOPPED).build();
    private volatile long written;

    public Bystanders(String... arguments) {
        super(arguments[0].replace("failing-", ""));
        syncFails = arguments[0].startsWith("failing-");
    }

    @Override
    protected String perform(String operation) {
        try {
            switch (operation) {
                case "append" -> log.append(new byte[1]);
                case "commit" -> commit.awaitDurable(log.append(new byte[1]));
                case "sync" -> require(log.sync() <= written, "NoHole: a sync claims what is still in the buffer");
                case "preallocate" -> log.preallocate(1);
                case "close" -> log.close();
                case "wait" -> commit.awaitDurable(1);
                case "describe" -> require(!commit.toString().contains("null"), "the text has a null in it");
                case "count" -> {
                    CommitStatistics counts = commit.statistics();
                    require(counts.commits() == counts.flushes(), "the counts are not of one instant");
                }
                default -> throw new AssertionError(operation);
            }
            return operation;
        } catch (IOException e) {
            require(e == fault || e.getCause() == fault, "a failure has lost its cause");
            return "failed";
        } catch (IllegalArgumentException e) {
            require(e.getMessage().endsWith("at 0"), e.getMessage());
            return "too early";
        } catch (IllegalStateException e) {
            return "refused";
        }
    }

    @Override
    protected String atRest() {
        return "";
    }

    @Override
    public void write(long position, byte[] bytes, int offset, int length) {
        written = position + length;
    }

    @Override
    public void sync() throws IOException {
        if (syncFails) {
            throw fault;
        }
    }

    @Override
    public void close() {}
}
