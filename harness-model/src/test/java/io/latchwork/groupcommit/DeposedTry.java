package io.latchwork.groupcommit;

import io.latchwork.model.Clients;
import io.latchwork.model.PassingParker;
import java.io.IOException;
import java.time.Duration;

/**
 * A try on a virtual thread, which can lose the lead to the platform thread beside it. That one's flush lasts until the
 * try has returned, so a try that follows it shows as a livelock.
 */
public final class DeposedTry extends Clients implements PassingParker {
    private static final String VIRTUAL = "t1";

    private final GroupCommit commit = GroupCommit.builder(this::flush)
            .parker(this)
            .fixedDelay(Duration.ofMillis(10), 0, () -> 0)
            .build();
    private volatile boolean tryHasReturned;

    public DeposedTry() {
        super("try | commit");
    }

    @Override
    protected String perform(String operation) throws IOException {
        if (operation.equals("commit")) {
            commit.awaitDurable(2);
            return "committed";
        }
        boolean isDurable = commit.tryAwaitDurable(1);
        tryHasReturned = true;
        return isDurable ? "flushed" : "gave up";
    }

    @Override
    protected String atRest() {
        return "";
    }

    @Override
    public boolean needsCarrier(Thread thread) {
        return thread.getName().equals(VIRTUAL);
    }

    private long flush(long upTo) {
        while (!needsCarrier(Thread.currentThread()) && !tryHasReturned) {
            Thread.onSpinWait();
        }
        return upTo;
    }
}
