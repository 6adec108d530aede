package io.latchwork.lockmanager;

import static io.latchwork.LockMode.EXCLUSIVE;
import static io.latchwork.LockMode.SHARE;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.testing.Background.Action;
import io.latchwork.testing.Fault;
import io.latchwork.testing.Rewritten;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** The table relies on its callers to have checked that there is enough stack. */
@ExtendWith(Rewritten.class)
class HeadroomAtEntryTest {
    @Test
    void aCallThatIsShortOfStackFailsBeforeItReachesALock() throws Exception {
        LockManager<String> locks = new Interludes().<String>builder().build();
        Backend<String> backend = locks.connect("b");
        for (Action call : List.<Action>of(
                () -> locks.connect("another"), locks::statistics, locks::status, () -> backend.tryLock("t", SHARE))) {
            strike(call);
        }
    }

    @Test
    void soDoesAskingWhoBlocksAWaiter() throws Exception {
        Interludes others = new Interludes();
        LockManager<String> locks = others.<String>builder().build();
        Backend<String> holder = locks.connect("holder");
        Backend<String> waiter = locks.connect("waiter");
        holder.lock("t", EXCLUSIVE);
        others.atNextSleeps(() -> strike(() -> locks.blockersOf(waiter)), holder::unlockAll);
        waiter.lock("t", SHARE);
    }

    private static void strike(Action call) throws InterruptedException {
        Fault.FULL_STACK.atEachPoint(victim -> {
            Throwable thrown = victim.run(call);
            assertTrue(thrown == null
                    || Arrays.stream(thrown.getStackTrace())
                            .noneMatch(frame -> frame.getClassName().matches(".*\\.(LWLock|Partition|FastPathLocks)")));
        });
    }
}
