package io.latchwork.transactions;

import static io.latchwork.LockMode.SHARE;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.latchwork.groupclog.CommitLog;
import io.latchwork.groupclog.PageStore;
import io.latchwork.groupcommit.GroupCommit;
import io.latchwork.lockmanager.LockManager;
import io.latchwork.lockmanager.LockManagerOperations;
import io.latchwork.procarray.Snapshot;
import io.latchwork.properties.Errors;
import io.latchwork.testing.Rewritten;
import io.latchwork.testing.Victim;
import io.latchwork.transactions.Transactions.Client;
import io.latchwork.transactions.Transactions.Transaction;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Each call is the victim's first, so no earlier one has checked the stack for it. */
@ExtendWith(Rewritten.class)
class LeftoversCheck {
    @Test
    void aFirstCallThatFailsLeavesNothingBehind() throws Exception {
        Errors.strikeEverywhere(List.of(
                victim -> new Run().shutsDown(victim),
                victim -> new Run().connectsTooLate(victim),
                victim -> new Run().begins(victim),
                victim -> new Run().takesASnapshot(victim),
                victim -> new Run().pinsAndCloses(victim),
                victim -> new Run().keepsAndUnlocks(victim),
                victim -> new Run().releasesItsSnapshots(victim)));
    }

    private static final class Run {
        final LockManager<String> locks =
                LockManager.<String>builder().maxBackends(2).build();
        final Transactions<String> system = Transactions.start(
                locks,
                GroupCommit.builder(upTo -> upTo).build(),
                CommitLog.builder().buffers(1).open(PageStore.inMemory()),
                0);
        final Client<String> client = system.connect("owner");
        final Transaction<String> owner = client.begin();
        final Snapshot snapshot = owner.snapshot();

        Run() throws IOException {}

        void shutsDown(Victim victim) throws Exception {
            victim.start(system::shutdown);
            client.close();
            victim.join();
            assertEquals(0, LockManagerOperations.locksInTable(locks), "a gate's lock is left");
        }

        void connectsTooLate(Victim victim) throws Exception {
            system.tryShutdown(Duration.ZERO);
            victim.run(() -> {
                try {
                    system.connect("late");
                } catch (IllegalStateException refused) {
                    return;
                }
                throw new AssertionError("connected after a shutdown");
            });
            assertEquals(1, system.statistics().procArray().members());
            assertDoesNotThrow(() -> locks.connect("last"), "a place is lost");
        }

        void begins(Victim victim) throws Exception {
            owner.close();
            boolean failed = victim.run(client::begin) != null;
            assertEquals(failed, system.activity().isEmpty(), "a transaction that nobody was given is open");
        }

        void takesASnapshot(Victim victim) throws Exception {
            owner.releaseSnapshots();
            boolean failed = victim.run(owner::snapshot) != null;
            assertEquals(!failed, client.session.member.holdsSnapshot(), "a wait for older snapshots would spin");
        }

        void pinsAndCloses(Victim victim) throws Exception {
            victim.run(() -> owner.pin(snapshot).close());
            assertEquals(1, system.activity().size(), "there was room to pin, but not to close");
        }

        void keepsAndUnlocks(Victim victim) throws Exception {
            victim.run(() -> {
                client.lock("kept", SHARE);
                unlockFromDeeper(8);
            });
            assertEquals(List.of(), locks.status(), "there was room to lock, but not to unlock");
        }

        void releasesItsSnapshots(Victim victim) throws Exception {
            boolean failed = victim.run(owner::releaseSnapshots) != null;
            assertEquals(failed, client.session.member.holdsSnapshot(), "a call that fails must change nothing");
            assertEquals(failed, system.activity().get(0).snapshotXmin().isPresent());
        }

        private void unlockFromDeeper(int frames) {
            if (frames == 0) {
                client.unlock("kept", SHARE);
            } else {
                unlockFromDeeper(frames - 1);
            }
        }
    }
}
