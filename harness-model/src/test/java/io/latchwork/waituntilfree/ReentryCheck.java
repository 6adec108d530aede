package io.latchwork.waituntilfree;

import io.latchwork.model.Model;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import org.junit.jupiter.api.Test;

class ReentryCheck {
    /** One thread's job calls back in, while the other thread may still be leaving. */
    public static final class CallsBackIn implements Callable<String> {
        private final WaitUntilFree work = WaitUntilFree.retrying();

        @Override
        public String call() throws InterruptedException {
            Thread other = new Thread(() -> ensure(() -> {}));
            other.start();
            String outcome = ensure(() -> work.ensure(() -> false, () -> {}));
            other.join();
            return outcome;
        }

        private String ensure(WaitUntilFree.Job job) {
            try {
                work.ensure(() -> false, job);
                return "done";
            } catch (ExecutionException e) {
                return e.getCause() instanceof IllegalStateException ? "refused" : "failed";
            }
        }
    }

    @Test
    void aJobThatCallsBackInIsAlwaysRefused() {
        Model.of(CallsBackIn.class).goals("refused").complete();
    }
}
