package io.latchwork.transactions;

import static io.latchwork.LockMode.EXCLUSIVE;
import static io.latchwork.LockMode.SHARE;
import static io.latchwork.testing.Refusals.assertRefused;
import static io.latchwork.transactions.InMemory.LONG;
import static io.latchwork.transactions.InMemory.SHORT;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.procarray.Snapshot;
import io.latchwork.testing.Background;
import io.latchwork.transactions.Transactions.Client;
import io.latchwork.transactions.Transactions.Transaction;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

/** The rules that hold for every call that locks or waits. */
class WaitRulesTest {
    private enum Call {
        LOCK,
        AWAIT_END,
        KEEP,
        AWAIT_OLDER_TRANSACTIONS,
        AWAIT_CONFLICTING,
        AWAIT_OLDER_SNAPSHOTS,
        AWAIT_OLDER_PINS
    }

    private interface Rule {
        void check(Scene scene) throws Exception;
    }

    /** A caller, and a holder that is in the way of its call until {@link #clearTheWay}. */
    private static final class Scene extends InMemory {
        final Call call;
        final Transaction<String> holder = begin("holder");
        final long xid = holder.xid();
        final Client<String> client = system.connect("caller");
        final Transaction<String> caller = client.begin();
        final Snapshot newer;
        PinnedSnapshot pin;

        Scene(Call call) throws Exception {
            this.call = call;
            holder.lock("table", EXCLUSIVE);
            Snapshot older = holder.snapshot();
            if (call == Call.AWAIT_OLDER_PINS) {
                pin = holder.pin(older);
                holder.releaseSnapshots();
            }
            write();
            newer = caller.snapshot();
        }

        void clearTheWay() throws IOException {
            holder.close();
            if (pin != null) {
                pin.close();
            }
        }

        void untimed() throws Exception {
            switch (call) {
                case LOCK -> caller.lock("table", SHARE);
                case AWAIT_END -> caller.awaitEnd(xid);
                case KEEP -> client.lock("table", SHARE);
                case AWAIT_OLDER_TRANSACTIONS -> client.awaitOlderTransactions();
                case AWAIT_CONFLICTING -> client.awaitConflicting("table", SHARE);
                case AWAIT_OLDER_SNAPSHOTS, AWAIT_OLDER_PINS -> client.awaitOlderSnapshots(newer);
            }
        }

        boolean timed(Duration timeout) throws Exception {
            return switch (call) {
                case LOCK -> caller.tryLock("table", SHARE, timeout);
                case AWAIT_END -> caller.tryAwaitEnd(xid, timeout);
                case KEEP -> client.tryLock("table", SHARE, timeout);
                case AWAIT_OLDER_TRANSACTIONS -> client.tryAwaitOlderTransactions(timeout);
                case AWAIT_CONFLICTING -> client.tryAwaitConflicting("table", SHARE, timeout);
                case AWAIT_OLDER_SNAPSHOTS, AWAIT_OLDER_PINS -> client.tryAwaitOlderSnapshots(newer, timeout);
            };
        }

        boolean withoutQueueing() throws Exception {
            return switch (call) {
                case LOCK -> caller.tryLock("table", SHARE);
                case KEEP -> client.tryLock("table", SHARE);
                default -> timed(Duration.ZERO);
            };
        }

        Background<?> waiting(boolean timed) {
            return Background.run(timed ? () -> assertTrue(timed(LONG)) : this::untimed)
                    .asleep();
        }

        void assertAllFormsRefused(Class<? extends Exception> type, String cause) {
            List<String> before = held();
            assertRefused(type, cause, this::withoutQueueing);
            assertRefused(type, cause, () -> timed(SHORT));
            assertRefused(type, cause, this::untimed);
            assertEquals(before, held());
        }
    }

    @Test
    void aTryReturnsWhetherTheWayWasClear() {
        forEachCall(scene -> {
            assertFalse(scene.withoutQueueing());
            assertFalse(Background.call(() -> scene.timed(Duration.ofDays(-1))).result());
            assertFalse(Background.call(() -> scene.timed(SHORT)).result());
            scene.clearTheWay();
            assertTrue(scene.withoutQueueing());
            assertTrue(scene.timed(Duration.ZERO));
            assertTrue(scene.timed(SHORT));
        });
    }

    @Test
    void aWaitLastsUntilTheWayIsClear() {
        forEachWait((scene, waiter) -> {
            assertEquals(
                    scene.pin == null ? "holder" : "a pin of holder",
                    scene.client.blockers().get(0).blocker());
            scene.clearTheWay();
            waiter.result();
            assertEquals(List.of(), scene.client.blockers());
        });
    }

    @Test
    void aCancellationEndsAWait() {
        forEachWait((scene, waiter) -> {
            assertTrue(scene.caller.cancel());
            assertInstanceOf(TransactionCancelledException.class, waiter.thrown());
        });
    }

    @Test
    void aStopEndsAWaitWhoeverItIsFor() {
        forEachWait((scene, waiter) -> {
            Throwable cause = scene.stop();
            assertSame(
                    cause, assertInstanceOf(IOException.class, waiter.thrown()).getCause());
        });
    }

    @Test
    void anInterruptEndsAWaitAndLeavesTheClientUsable() {
        forEachWait((scene, waiter) -> {
            waiter.thread().interrupt();
            assertInstanceOf(InterruptedException.class, waiter.thrown());
            scene.clearTheWay();
            assertTrue(scene.withoutQueueing());
        });
    }

    @Test
    void aSecondThreadIsRefusedDuringAWait() {
        forEachWait((scene, waiter) -> {
            for (Executable misuse : List.<Executable>of(
                    scene::withoutQueueing,
                    scene.caller::savepoint,
                    scene.caller::close,
                    scene.client::close,
                    () -> scene.caller.tryAwaitEnd(scene.xid + 1, Duration.ZERO))) {
                assertRefused(IllegalStateException.class, "one call at a time", misuse);
            }
            assertNull(scene.client.session.savepoints, "a refused call must write nothing that the waiter reads");
            scene.clearTheWay();
            waiter.result();
            scene.client.close();
            assertEquals(List.of(), scene.held());
        });
    }

    @Test
    void aCancelledTransactionIsRefusedAlthoughTheWayIsClear() {
        forEachCall(scene -> {
            scene.clearTheWay();
            scene.caller.cancel();
            scene.assertAllFormsRefused(TransactionCancelledException.class, "caller was cancelled");
        });
    }

    @Test
    void afterAStopACallIsRefusedAlthoughTheWayIsClear() {
        forEachCall(scene -> {
            scene.clearTheWay();
            scene.stop();
            scene.assertAllFormsRefused(IOException.class, "stopped until recovery");
        });
    }

    @Test
    void aRefusedCallDoesNotQueueFirst() {
        forEachCall(scene -> {
            scene.caller.cancel();
            long requests = scene.locks.statistics().tableRequests();
            assertThrows(TransactionCancelledException.class, () -> scene.timed(SHORT));
            assertEquals(requests, scene.locks.statistics().tableRequests());
            assertEquals(0, scene.system.statistics().xidWaits());
        });
    }

    @Test
    void anInterruptOnEntryIsRefusedAlthoughTheWayIsClear() {
        forEachCall(scene -> {
            scene.clearTheWay();
            for (Background.Action form : List.<Background.Action>of(scene::untimed, () -> scene.timed(LONG))) {
                Background<?> call = Background.run(() -> {
                    Thread.currentThread().interrupt();
                    form.run();
                });
                assertInstanceOf(InterruptedException.class, call.thrown());
            }
            assertEquals(List.of(), scene.held());
        });
    }

    @Test
    void aCommittingOrClosedClientIsRefused() {
        forEachCall(scene -> {
            boolean ofTheClient = scene.call != Call.LOCK && scene.call != Call.AWAIT_END;
            scene.clearTheWay();
            scene.caller.xid();
            scene.caller.commit(xid -> {
                scene.assertAllFormsRefused(IllegalStateException.class, ofTheClient ? "is busy" : "has ended");
                return xid;
            });
            scene.client.close();
            scene.assertAllFormsRefused(IllegalStateException.class, ofTheClient ? "is closed" : "has ended");
        });
    }

    private interface WaitRule {
        void check(Scene scene, Background<?> waiter) throws Exception;
    }

    private static void forEachWait(WaitRule rule) {
        forEachCall(scene -> rule.check(scene, scene.waiting(true)));
        forEachCall(scene -> rule.check(scene, scene.waiting(false)));
    }

    private static void forEachCall(Rule rule) {
        for (Call call : Call.values()) {
            assertDoesNotThrow(() -> rule.check(new Scene(call)), call.name());
        }
    }
}
