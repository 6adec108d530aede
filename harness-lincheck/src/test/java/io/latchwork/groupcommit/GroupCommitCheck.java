package io.latchwork.groupcommit;

import io.latchwork.internal.Parker;
import io.latchwork.lincheck.Linearizability;
import io.latchwork.lincheck.MonitorParker;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

public class GroupCommitCheck {
    /** Each call says what it then finds on a device that fails once and afterwards pretends to work. */
    public abstract static class Commits {
        private static final Duration BRIEFLY = Duration.ofNanos(1000);

        private final GroupCommit commit;
        private final AtomicInteger flushing = new AtomicInteger();
        private volatile boolean overlapped;
        private volatile boolean faulted;
        private volatile long onDevice;

        Commits(Parker parker) {
            commit = GroupCommit.builder(this::flush).parker(parker).build();
        }

        public String awaitDurable(int position) {
            try {
                commit.awaitDurable(position);
                return found(position);
            } catch (IOException e) {
                return "failed at " + onDevice;
            }
        }

        public String awaitDurableAfterTimeout(int position) throws InterruptedException {
            try {
                commit.awaitDurable(position, BRIEFLY);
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

    public static class OnMonitors extends Commits {
        public OnMonitors() {
            super(new MonitorParker());
        }
    }

    public static class ReallyParking extends Commits {
        public ReallyParking() {
            super(Parker.system());
        }
    }

    private static Linearizability commits(Class<? extends Commits> operations) {
        return new Linearizability(operations, GroupCommitSpec.class, "durablePosition awaitDurable:3")
                .scenarios(
                        "awaitDurable:4 | awaitDurable:1 durablePosition",
                        "awaitDurable:1 awaitDurable:3 | awaitDurable:2 awaitDurable:3",
                        "awaitDurable:1 | awaitDurableAfterTimeout:2 | awaitDurable:3",
                        "awaitDurable:1 | awaitDurable:2 | awaitDurable:4")
                .plusRandom(2);
    }

    @Test
    void commitsModelChecked() {
        commits(OnMonitors.class).modelCheck(1000);
    }

    @Test
    void commitsStressed() {
        commits(ReallyParking.class).stress(8000);
    }
}
