package io.latchwork.lockmanager;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.checker.Result;
import io.latchwork.kit.Settings;
import io.latchwork.model.Model;
import org.junit.jupiter.api.Test;

class LockManagerCheck {
    private static Model clients(String partitions, String... scripts) {
        return Model.of(ManagerClients.class)
                .scripts(scripts)
                .with("spins", "0")
                .with("partitions", partitions);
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
