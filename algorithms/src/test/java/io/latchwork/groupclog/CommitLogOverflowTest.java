package io.latchwork.groupclog;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.latchwork.testing.Background;
import io.latchwork.testing.Fault;
import io.latchwork.testing.Rewritten;
import io.latchwork.testing.Victim;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(Rewritten.class)
class CommitLogOverflowTest {
    /** More than taking a lock reserves, and less than an operation does. */
    private static final int FRAMES_OF_THE_STORE = 34;

    @Test
    void checkpointsAndClosingOverflowBeforeTheyBegin() throws Exception {
        for (int call = 0; call < 3; call++) {
            int chosen = call;
            Fault.FULL_STACK.atEachPoint(victim -> {
                WatchedStore store = new WatchedStore();
                CommitLog log = store.open(1);
                store.beforeNext("sync", () -> Victim.call(FRAMES_OF_THE_STORE));
                store.beforeNext("close", () -> Victim.call(FRAMES_OF_THE_STORE));
                List<Background.Action> calls = List.of(log::checkpoint, log::close, log::abandon);
                if (victim.run(calls.get(chosen)) != null) {
                    assertEquals(List.of(), store.newCalls());
                    log.checkpoint();
                }
            });
        }
    }
}
