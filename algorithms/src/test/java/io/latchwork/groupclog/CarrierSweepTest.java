package io.latchwork.groupclog;

import static io.latchwork.lwlock.CarrierSweep.TIMEOUT;

import io.latchwork.lwlock.CarrierSweep;
import io.latchwork.lwlock.CarrierSweep.Form;
import io.latchwork.lwlock.CarrierSweep.Subject;
import io.latchwork.lwlock.LWLock;
import io.latchwork.lwlock.LWLock.Policy;
import java.io.IOException;
import org.junit.jupiter.api.Test;

/** A u is an update, a t is one whose action throws, and an X takes the lock for itself. */
class CarrierSweepTest {
    @Test
    void nobodyWaitsForACarrier() {
        CarrierSweep.run("utX", sweep -> new Subject() {
            private final LWLock lock = sweep.lock(Policy.BARGING);
            private final GroupUpdate<Character, IOException> group = new GroupUpdate<>(
                    lock,
                    kind -> {
                        if (kind == 't') {
                            throw new IOException("injected");
                        }
                    },
                    sweep,
                    0);

            @Override
            public void hold() {
                lock.lockExclusive();
                sweep.pause();
                lock.unlockExclusive();
            }

            @Override
            public void call(char kind, Form form) throws Exception {
                if (kind != 'X') {
                    update(kind);
                } else if (lock.tryLockExclusive(TIMEOUT)) {
                    lock.unlockExclusive();
                }
            }

            private void update(char kind) throws IOException {
                try {
                    group.update(kind);
                } catch (IOException e) {
                    if (kind != 't') {
                        throw e;
                    }
                }
            }
        });
    }
}
