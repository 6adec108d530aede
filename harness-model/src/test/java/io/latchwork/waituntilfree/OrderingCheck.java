package io.latchwork.waituntilfree;

import io.latchwork.internal.Parker;
import io.latchwork.lwlock.LWLockOperations;
import io.latchwork.model.Witness;
import io.latchwork.specs.Form;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.Test;

class OrderingCheck {
    /** A job does the work. */
    public static final class Jobs extends Witness {
        private WaitUntilFree work;
        private volatile boolean done;

        public Jobs(String... arguments) {
            super(arguments);
            // The same two objects in every call, as a caller that keeps them in fields has.
            BooleanSupplier isDone = () -> done;
            WaitUntilFree.Job job = () -> {
                write();
                done = true;
            };
            deedWithCallback("ensure", () -> work.ensure(isDone, job));
            aside(() -> work.statistics());
            await("tryEnsure", asker -> work.tryEnsure(isDone, job));
            await("timed tryEnsure", asker -> work.tryEnsure(isDone, job, Form.TIMEOUT));
            await("ensure", asker -> {
                work.ensure(isDone, job);
                return true;
            });
        }

        @Override
        protected void setUp(String deed) {
            work = new WaitUntilFree(LWLockOperations.lock(Parker.system()), Parker.system(), true);
        }
    }

    @Test
    void jobsOrderMemory() {
        Witness.check(new Jobs());
    }
}
