package io.latchwork.waituntilfree;

import static io.latchwork.lwlock.CarrierSweep.TIMEOUT;

import io.latchwork.lwlock.CarrierSweep;
import io.latchwork.lwlock.CarrierSweep.Form;
import io.latchwork.lwlock.CarrierSweep.Subject;
import io.latchwork.lwlock.LWLock.Policy;
import java.io.IOException;
import java.util.concurrent.ExecutionException;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The running job is enough for A, and B needs another. */
class CarrierSweepTest {
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void nobodyWaitsForACarrier(boolean jobFails) {
        CarrierSweep.run("AB", sweep -> new Subject() {
            private final WaitUntilFree work = new WaitUntilFree(sweep.lock(Policy.BARGING), sweep, false);
            private volatile int level;

            @Override
            public void hold() throws Exception {
                ensure(1, Form.PLAIN, () -> {
                    sweep.pause();
                    if (jobFails) {
                        throw new IOException("injected");
                    }
                    level = 1;
                });
            }

            @Override
            public void call(char kind, Form form) throws Exception {
                int goal = kind == 'A' ? 1 : 2;
                ensure(goal, form, () -> level = goal);
            }

            private void ensure(int goal, Form form, WaitUntilFree.Job job) throws Exception {
                BooleanSupplier done = () -> level >= goal;
                try {
                    switch (form) {
                        case PLAIN -> work.ensure(done, job);
                        case INTERRUPTIBLE -> work.ensureInterruptibly(done, job);
                        case TIMED -> work.tryEnsure(done, job, TIMEOUT);
                    }
                } catch (ExecutionException e) {
                    if (!jobFails) {
                        throw e;
                    }
                }
            }
        });
    }
}
