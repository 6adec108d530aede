package io.latchwork.lockmanager;

import static io.latchwork.lwlock.CarrierSweep.TIMEOUT;

import io.latchwork.LockMode;
import io.latchwork.lazyvxid.Vxid;
import io.latchwork.lwlock.CarrierSweep;
import io.latchwork.lwlock.CarrierSweep.Form;
import io.latchwork.lwlock.CarrierSweep.Subject;
import io.latchwork.lwlock.LWLock.Policy;
import java.time.Duration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** S and X wait for the holder's lock, and E for the end of its transaction. */
class CarrierSweepTest {
    /** A virtual thread is granted its lock before it is woken, so those who conflict with it do wait. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void onlyAConflictWaitsForACarrier(boolean closes) {
        CarrierSweep.run(closes ? "SE" : "SX", sweep -> new Subject() {
            private final LockManager<String> manager = LockManager.<String>builder()
                    .waiting(() -> sweep.lock(Policy.BARGING), sweep)
                    .sizes(1, 1)
                    .maxBackends(4)
                    .deadlockTimeout(Duration.ZERO)
                    .build();
            private final Backend<String> holder = manager.connect("holder");
            private final Vxid vxid = holder.begin();

            @Override
            public void hold() throws Exception {
                holder.lock("a", LockMode.EXCLUSIVE);
                sweep.pause();
                if (closes) {
                    holder.close();
                } else {
                    holder.unlockAll();
                }
            }

            @Override
            public void call(char kind, Form form) throws Exception {
                LockMode mode = kind == 'S' ? LockMode.SHARE : LockMode.EXCLUSIVE;
                try (Backend<String> own = manager.connect("waiter")) {
                    if (kind == 'E' && form == Form.TIMED) {
                        own.tryAwaitEnd(vxid, TIMEOUT);
                    } else if (kind == 'E') {
                        own.awaitEnd(vxid);
                    } else if (form == Form.TIMED) {
                        own.tryLock("a", mode, TIMEOUT);
                    } else {
                        own.lock("a", mode);
                    }
                }
            }

            @Override
            public boolean mayWait(char kind, String ahead) {
                return kind == 'X' ? !ahead.isEmpty() : ahead.contains("X");
            }
        });
    }
}
