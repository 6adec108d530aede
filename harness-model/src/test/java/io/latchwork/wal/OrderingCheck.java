package io.latchwork.wal;

import io.latchwork.checker.Checker;
import io.latchwork.model.Witness;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class OrderingCheck {
    /** A record is appended and becomes durable. */
    public static final class Commits extends Witness {
        private WriteAheadLog log;
        private List<LogCursor> cursors;

        public Commits(String... arguments) {
            super(arguments);
            deed("commit", () -> log.awaitDurable(log.append(new byte[4])));
            aside(() -> log.statistics());
            look("durablePosition", asker -> log.durablePosition() > 0);
            look("poll", asker -> cursors.get(asker).poll() != null);
            look("tryAwaitDurable", asker -> {
                long end = log.end();
                return log.tryAwaitDurable(end) && end > 0;
            });
            look("awaitDurable", asker -> {
                long end = log.end();
                log.awaitDurable(end);
                return end > 0;
            });
        }

        /** The crashes are there only because the simulated disk comes with them. */
        public void recover(String printed) {}

        @Override
        protected void setUp(String deed) throws IOException {
            log = WriteAheadLogOperations.small(new StoppedClock()).open(Path.of("log"));
            cursors = List.of(log.cursor(), log.cursor());
        }
    }

    @Test
    void commitsOrderMemory() {
        Witness.check(new Commits(), Checker::crashes);
    }
}
