package io.latchwork.lwlock;

import static io.latchwork.lwlock.CarrierSweep.TIMEOUT;

import io.latchwork.lwlock.CarrierSweep.Form;
import io.latchwork.lwlock.CarrierSweep.Subject;
import io.latchwork.lwlock.LWLock.Policy;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** S is a reader, X a writer and F waits until the lock is free. */
class CarrierSweepTest {
    private enum Holder {
        RELEASES,
        TAKES_IT_AGAIN,
        DOWNGRADES,
        READS_ON
    }

    @ParameterizedTest
    @EnumSource
    void noReaderOrWriterWaitsForACarrier(Holder holder) {
        for (Policy policy : Policy.values()) {
            CarrierSweep.run("SX", sweep -> new Users(sweep, policy, holder));
        }
    }

    @Test
    void nobodyWaitsForACarrierBesideUntilFreeWaiters() {
        CarrierSweep.run("XF", sweep -> new Users(sweep, Policy.BARGING, Holder.RELEASES));
    }

    private record Users(CarrierSweep sweep, Policy policy, Holder holder, LWLock lock) implements Subject {
        Users(CarrierSweep sweep, Policy policy, Holder holder) {
            this(sweep, policy, holder, sweep.lock(policy));
        }

        @Override
        public void hold() {
            if (holder == Holder.READS_ON) {
                lock.lockShared();
            } else {
                lock.lockExclusive();
                sweep.pause();
            }
            if (holder == Holder.DOWNGRADES) {
                lock.downgrade();
            } else if (holder == Holder.TAKES_IT_AGAIN) {
                lock.unlockExclusive();
                lock.lockExclusive();
                sweep.pause();
            }
            if (readerStays()) {
                sweep.stay();
                lock.unlockShared();
            } else {
                lock.unlockExclusive();
            }
        }

        @Override
        public void call(char kind, Form form) throws Exception {
            if (kind == 'F') {
                boolean locked = switch (form) {
                    case PLAIN -> lock.lockExclusiveOrWait();
                    case INTERRUPTIBLE -> lock.lockExclusiveOrWaitInterruptibly();
                    case TIMED -> lock.lockExclusiveOrWait(TIMEOUT);
                };
                if (locked) {
                    lock.unlockExclusive();
                }
                return;
            }
            Lock side = kind == 'S'
                    ? lock.asReadWriteLock().readLock()
                    : lock.asReadWriteLock().writeLock();
            if (form == Form.PLAIN) {
                side.lock();
            } else if (form == Form.INTERRUPTIBLE) {
                side.lockInterruptibly();
            } else if (!side.tryLock(TIMEOUT.toNanos(), TimeUnit.NANOSECONDS)) {
                return;
            }
            side.unlock();
        }

        @Override
        public boolean mayWait(char kind, String ahead) {
            return kind == 'S' ? policy == Policy.FAIR_TO_WRITERS && ahead.contains("X") : readerStays();
        }

        private boolean readerStays() {
            return holder == Holder.DOWNGRADES || holder == Holder.READS_ON;
        }
    }
}
