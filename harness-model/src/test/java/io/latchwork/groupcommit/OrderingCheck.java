package io.latchwork.groupcommit;

import io.latchwork.internal.Parker;
import io.latchwork.model.Witness;
import org.junit.jupiter.api.Test;

class OrderingCheck {
    /** A flush makes a position durable. */
    public static final class Flushes extends Witness {
        private GroupCommit commit;

        public Flushes(String... arguments) {
            super(arguments);
            deedWithCallback("awaitDurable", () -> commit.awaitDurable(1));
            aside(() -> commit.statistics());
            look("durablePosition", asker -> commit.durablePosition() == 1);
            await("tryAwaitDurable", asker -> commit.tryAwaitDurable(1));
            await("awaitDurable", asker -> {
                commit.awaitDurable(1);
                return true;
            });
        }

        @Override
        protected void setUp(String deed) {
            Flusher flusher = upTo -> {
                write();
                return upTo;
            };
            commit = GroupCommitOperations.withoutDelay(flusher, Parker.system());
        }
    }

    /** A record is appended that is longer than all the askers' records together. */
    public static final class Appends extends Witness implements Storage {
        private static final int LONG = 8;

        private LogFile log;

        public Appends(String... arguments) {
            super(arguments);
            deed("append", () -> log.append(new byte[LONG]));
            aside(() -> log.sync());
            look("position", asker -> log.position() >= LONG);
            look("append", asker -> log.append(new byte[1]) > LONG);
        }

        @Override
        protected void setUp(String deed) {
            log = new LogFile(this, 0, new byte[2 * LONG]);
        }

        @Override
        public void write(long position, byte[] bytes, int offset, int length) {}

        @Override
        public void sync() {}

        @Override
        public void close() {}
    }

    @Test
    void flushesOrderMemory() {
        Witness.check(new Flushes());
    }

    @Test
    void appendsOrderMemory() {
        Witness.check(new Appends());
    }
}
