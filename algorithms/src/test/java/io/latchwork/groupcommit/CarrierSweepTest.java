package io.latchwork.groupcommit;

import static io.latchwork.lwlock.CarrierSweep.TIMEOUT;

import io.latchwork.internal.Stopwatch;
import io.latchwork.lwlock.CarrierSweep;
import io.latchwork.lwlock.CarrierSweep.Form;
import io.latchwork.lwlock.CarrierSweep.Subject;
import java.io.IOException;
import java.time.Duration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The running flush covers A, and B needs another. With no flush running, the first waiter leads and is delayed. */
class CarrierSweepTest {
    private enum Flush {
        SUCCEEDS,
        FAILS,
        NONE
    }

    @ParameterizedTest
    @EnumSource
    void nobodyWaitsForACarrier(Flush running) {
        CarrierSweep.run("AB", sweep -> new Committers(sweep, running));
    }

    private static final class Committers implements Subject {
        private final CarrierSweep sweep;
        private final Flush running;
        private final GroupCommit commit;

        Committers(CarrierSweep sweep, Flush running) {
            this.sweep = sweep;
            this.running = running;
            commit = GroupCommit.builder(this::flush)
                    .fixedDelay(Duration.ofMillis(running == Flush.NONE ? 1 : 0), 0, () -> 0)
                    .parker(sweep)
                    .stopwatch(Stopwatch.STOPPED)
                    .build();
        }

        @Override
        public void hold() throws Exception {
            if (running != Flush.NONE) {
                call('A', Form.PLAIN);
            }
        }

        @Override
        public void call(char kind, Form form) throws Exception {
            long position = kind == 'A' ? 1 : 2;
            try {
                switch (form) {
                    case PLAIN -> commit.awaitDurable(position);
                    case INTERRUPTIBLE -> commit.awaitDurableInterruptibly(position);
                    case TIMED -> commit.awaitDurable(position, TIMEOUT);
                }
            } catch (IOException e) {
                if (running != Flush.FAILS) {
                    throw e;
                }
            }
        }

        private long flush(long upTo) throws IOException {
            if (running != Flush.NONE && upTo == 1) {
                sweep.pause();
            }
            if (running == Flush.FAILS) {
                throw new IOException("injected");
            }
            return upTo;
        }
    }
}
