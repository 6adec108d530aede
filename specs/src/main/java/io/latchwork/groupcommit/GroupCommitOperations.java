package io.latchwork.groupcommit;

import io.latchwork.internal.Parker;
import io.latchwork.specs.Form;
import io.latchwork.specs.Values;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;

/** Each call says what it then finds on a device that fails once and afterwards pretends to work. */
public class GroupCommitOperations {
    private final GroupCommit commit;
    private final AtomicInteger flushing = new AtomicInteger();
    private volatile boolean overlapped;
    private volatile boolean faulted;
    private volatile long onDevice;

    public GroupCommitOperations() {
        this(Parker.system());
    }

    public GroupCommitOperations(Parker parker) {
        commit = GroupCommit.builder(this::flush).parker(parker).build();
    }

    public static GroupCommit withoutDelay(Flusher flusher, Parker parker) {
        return GroupCommit.builder(flusher).noDelay().parker(parker).build();
    }

    /** Returns false if a try found another leader. */
    public static boolean await(GroupCommit commit, long position, Form form, Duration timeout)
            throws IOException, InterruptedException, TimeoutException {
        switch (form) {
            case PLAIN -> commit.awaitDurable(position);
            case INTERRUPTIBLE -> commit.awaitDurableInterruptibly(position);
            case TIMED -> commit.awaitDurable(position, timeout);
            case TRY -> {
                return commit.tryAwaitDurable(position);
            }
        }
        return true;
    }

    public String awaitDurable(@Values({1, 2, GroupCommitSpec.BAD_POSITION}) int position) {
        try {
            commit.awaitDurable(position);
            return found(position);
        } catch (IOException e) {
            return "failed at " + onDevice;
        }
    }

    public String awaitDurableAfterTimeout(@Values(2) int position) throws InterruptedException {
        try {
            commit.awaitDurable(position, Form.BRIEFLY);
            return found(position);
        } catch (IOException e) {
            return "failed at " + onDevice;
        } catch (TimeoutException e) {
            return awaitDurable(position);
        }
    }

    public long durablePosition() {
        return commit.durablePosition();
    }

    private String found(int position) {
        return overlapped ? "two flushes at once" : "durable to " + Math.min(position, onDevice);
    }

    private long flush(long upTo) throws IOException {
        if (flushing.incrementAndGet() > 1) {
            overlapped = true;
        }
        boolean fails = !faulted && upTo >= GroupCommitSpec.BAD_POSITION;
        if (fails) {
            faulted = true;
        } else if (!faulted) {
            onDevice = upTo;
        }
        flushing.decrementAndGet();
        if (fails) {
            throw new IOException("injected");
        }
        return upTo;
    }
}
