package io.latchwork.readmostly;

import static io.latchwork.lwlock.CarrierSweep.TIMEOUT;

import io.latchwork.internal.Stopwatch;
import io.latchwork.lwlock.CarrierSweep;
import io.latchwork.lwlock.CarrierSweep.Form;
import io.latchwork.lwlock.CarrierSweep.Subject;
import io.latchwork.lwlock.LWLock.Policy;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** S is a reader and X a writer. */
class CarrierSweepTest {
    private enum Holder {
        WRITES,
        READS,
        READS_ON
    }

    @ParameterizedTest
    @EnumSource
    void onlyAReaderBehindAWriterWaitsForACarrier(Holder holder) {
        CarrierSweep.run(
                "SX",
                sweep -> new Users(
                        sweep,
                        holder,
                        new ReadMostlyLock(sweep.lock(Policy.FAIR_TO_WRITERS), 1, 1, 0, sweep, Stopwatch.STOPPED)));
    }

    private record Users(CarrierSweep sweep, Holder holder, ReadMostlyLock lock) implements Subject {
        @Override
        public void hold() {
            if (holder == Holder.WRITES) {
                lock.lockExclusive();
                sweep.pause();
                lock.unlockExclusive();
                return;
            }
            long ticket = lock.lockShared();
            if (holder == Holder.READS) {
                sweep.pause();
            } else {
                sweep.stay();
            }
            lock.unlockShared(ticket);
        }

        @Override
        public void call(char kind, Form form) throws InterruptedException {
            if (kind == 'S') {
                long ticket = switch (form) {
                    case PLAIN -> lock.lockShared();
                    case INTERRUPTIBLE -> lock.lockSharedInterruptibly();
                    case TIMED -> lock.tryLockShared(TIMEOUT);
                };
                if (ticket != 0) {
                    lock.unlockShared(ticket);
                }
                return;
            }
            if (form == Form.PLAIN) {
                lock.lockExclusive();
            } else if (form == Form.INTERRUPTIBLE) {
                lock.lockExclusiveInterruptibly();
            } else if (!lock.tryLockExclusive(TIMEOUT)) {
                return;
            }
            lock.unlockExclusive();
        }

        @Override
        public boolean mayWait(char kind, String ahead) {
            return kind == 'S' ? ahead.contains("X") : holder == Holder.READS_ON;
        }
    }
}
