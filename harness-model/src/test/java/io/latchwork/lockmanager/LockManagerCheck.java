package io.latchwork.lockmanager;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.LockMode;
import io.latchwork.checker.Result;
import io.latchwork.kit.Settings;
import io.latchwork.lazyvxid.Vxid;
import io.latchwork.model.Model;
import io.latchwork.model.TimedCall;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class LockManagerCheck {
    /** Two transactions hold a lock, and only the first ends. */
    public static final class Timed extends TimedCall {
        private final String call;
        private final List<Backend<String>> backends;
        private final Vxid lasting;

        public Timed(String... arguments) {
            call = arguments[0];
            LockManager<String> manager = LockManagerOperations.<String>toy(this)
                    .deadlockTimeout(Duration.ofMillis(Long.parseLong(arguments[1])))
                    .build();
            backends = List.of(manager.connect("first"), manager.connect("second"), manager.connect("caller"));
            backends.get(0).begin();
            lasting = backends.get(1).begin();
        }

        @Override
        protected boolean attempt() throws Exception {
            Backend<String> caller = backends.get(2);
            return switch (call) {
                case "lock" -> {
                    caller.lock("a", LockMode.EXCLUSIVE, TIMEOUT);
                    yield true;
                }
                case "tryLock" -> caller.tryLock("a", LockMode.EXCLUSIVE, TIMEOUT);
                case "tryAwaitEnd" -> caller.tryAwaitEnd(lasting, TIMEOUT);
                default -> caller.tryAwaitConflicting("a", LockMode.EXCLUSIVE, TIMEOUT);
            };
        }

        @Override
        protected void obstruct(Stretch first, Stretch second) throws Exception {
            backends.get(0).lock("a", LockMode.SHARE);
            backends.get(1).lock("a", LockMode.SHARE);
            first.pass();
            backends.get(0).close();
            second.pass();
        }
    }

    private static Model clients(String partitions, String... scripts) {
        return Model.of(ManagerClients.class).scripts(scripts).with("partitions", partitions);
    }

    @Test
    void transfersAreLinearizable() {
        Model.linearizable(LockManagerOperations.class, TransfersSpec.class, 2, 2)
                .options(checker -> checker.clockJumps(0).spuriousWakeUps(0))
                .bounded(Settings.bound(1, 2));
    }

    @Test
    void timedCallsEndOnTime() {
        TimedCall.model(Timed.class)
                .with("call", "lock", "tryLock", "tryAwaitEnd", "tryAwaitConflicting")
                .with("deadlock timeout in ms", "250", "2000")
                .bounded(Settings.bound(1, 3));
    }

    @Test
    void twoThreads() {
        clients("1", "^write:a unlock | write:a", "^read:a status | try-write:a")
                .goals("wrote 2", "refused")
                .complete();
    }

    @Test
    void twoThreadsThatGiveUp() {
        Model model = clients("1", "^read:a unlock | timed-write:a", "^write:a unlock | read:a!")
                .goals("timed out", "wrote 1", "interrupted");
        if (Settings.deep()) {
            model.complete();
        } else {
            model.bounded(3);
        }
    }

    @Test
    void twoThreadsOfSeveralCalls() {
        clients(
                        "1",
                        "read:a unlock | write:a unlock",
                        "^read:a unlock | await-readers:a",
                        "^read:a end | await-readers:a")
                .goals("read 0", "read 1", "outlasted")
                .bounded(Settings.bound(2, 4));
    }

    @Test
    void twoThreadsInADeadlock() {
        for (Result result : clients(
                        "2",
                        "^read:a write:a unlock | ^read:a write:a unlock",
                        "^write:a write:b unlock | ^write:b write:a unlock",
                        "^write:a await:2 end | read:a end")
                .goals("victim of 2; -; read 0; wrote 1", "unlocked; read 0; victim of 2")
                .bounded(Settings.bound(2, 4))) {
            assertTrue(result.outcomes().toString().contains("victim"));
        }
    }

    /** The third backend's read queues behind the writer, which the first blocks while it waits for the third. */
    @Test
    void threeThreadsInASoftCycle() {
        for (Result result : clients("1", "^read:a upkeep:b unlock | write:a unlock | ^upkeep:b read:a unlock")
                .options(checker -> checker.spuriousWakeUps(0))
                .goals("read 0; unlocked; ")
                .bounded(Settings.bound(1, 2))) {
            assertFalse(result.outcomes().toString().contains("victim"), "a new order would have done");
        }
    }

    @Test
    void threeThreadsWithAWaiterThatGivesUp() {
        clients("1", "^read:a status | timed-write:a | read:a")
                .goals("timed out; read 0", "3 rows")
                .bounded(Settings.bound(2, 3));
    }
}
