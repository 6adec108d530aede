package io.latchwork.lockmanager;

import static io.latchwork.LockMode.ACCESS_SHARE;
import static io.latchwork.LockMode.EXCLUSIVE;
import static io.latchwork.LockMode.SHARE;
import static io.latchwork.internal.SharedTable.FOREVER;
import static io.latchwork.lockmanager.HeldLocks.NO_ROW;
import static io.latchwork.testing.Refusals.assertRefused;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.LockMode;
import io.latchwork.internal.OwnKey;
import io.latchwork.internal.Waits;
import io.latchwork.lazyvxid.Vxid;
import io.latchwork.testing.Background.Action;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

/** What a backend refuses, and how it counts its holds. */
class BackendTest {
    private static final Duration SECOND = Duration.ofSeconds(1);

    private final Interludes others = new Interludes();
    private final LockManager<String> locks = others.<String>builder().build();
    private final Backend<String> ann = locks.connect("ann");
    private final Backend<String> bob = locks.connect("bob");
    private final Waits.Internals<String> annsInternals = Waits.internalsOf(ann);

    @Test
    void duringEachKindOfWaitEveryCallIsRefusedAndChangesNothing() throws Exception {
        OwnKey key = new OwnKey("k");
        Waits.Party outsider = Waits.outsider(locks, "outsider");
        ann.lock("held", SHARE);
        for (boolean inTransaction : new boolean[] {false, true}) {
            List<Action> waits = List.of(
                    () -> ann.lock("t", SHARE),
                    () -> ann.awaitConflicting("t", SHARE),
                    () -> ann.awaitEnd(bob.vxid().orElseThrow()),
                    () -> annsInternals.awaitRelease(key, 0, FOREVER));
            if (inTransaction) {
                ann.begin();
                annsInternals.keep("kept", SHARE, 0);
            }
            for (Action wait : waits) {
                Vxid vxid = bob.begin();
                bob.lock("t", EXCLUSIVE);
                outsider.hold(key, 0);
                others.atNextSleeps(() -> {
                    assertAllRefused("ann is in the middle of a call", vxid, List.of(ann::close));
                    bob.unlockAll();
                    bob.end();
                    outsider.release(key, 0);
                });
                wait.run();
                assertEquals(inTransaction, ann.vxid().isPresent());
                if (locks.status().contains(new LockStatus<>("ann", "t", SHARE, true, false))) {
                    ann.unlock("t", SHARE);
                }
            }
        }
        ann.close();
        others.assertNothingIsLeftIn(locks);
    }

    @Test
    void aClosedBackendCannotTouchTheOneThatTookItsPlace() {
        Vxid vxid = bob.begin();
        ann.close();
        Backend<String> successor = locks.connect("successor");
        assertAllRefused("ann is closed", vxid, List.of());
        Vxid successors = successor.begin();
        assertAllRefused("ann is closed", vxid, List.of());
        ann.close();
        assertEquals(Optional.of(successors), successor.vxid());
        assertEquals(2, locks.vxidStatus().size());
        assertEquals(List.of("ann", "backend ann"), List.of(ann.name(), ann.toString()));
    }

    @Test
    void aModeIsHeldAtMostAsOftenAsAnIntCounts() throws Exception {
        ann.lock("t", SHARE);
        ann.held.setReentries(ann.held.last(), SHARE, Integer.MAX_VALUE - 2);
        ann.lock("t", SHARE);
        assertRefused(
                IllegalStateException.class,
                "ann is at the limit of 2147483647 holds of SHARE on t",
                () -> ann.lock("t", SHARE));
        ann.unlock("t", SHARE);
        assertTrue(ann.tryLock("t", SHARE));
    }

    @Test
    void aRefusalIsNotRemembered() throws Exception {
        bob.lock("t", EXCLUSIVE);
        for (LockMode mode : List.of(ACCESS_SHARE, SHARE)) {
            ann.lock("u", mode, SECOND);
            ann.unlock("u", mode);
            assertFalse(ann.tryLock("t", SHARE));
            assertEquals(NO_ROW, ann.held.last());
            assertNull(ann.locker.inTheWay, "it keeps the key alive");
        }
    }

    @Test
    void bothEndsOfEachSettingAreAllowed() {
        LockManager.Builder<String> builder = LockManager.builder();
        assertRefused(IllegalArgumentException.class, "to 262143, not 262144", () -> builder.maxBackends(262_144));
        assertRefused(IllegalArgumentException.class, "to 16384, not 16385", () -> builder.fastPathSlots(16_385));
        builder.maxBackends(262_143).fastPathSlots(16_384);
        LockManager<String> least = builder.maxBackends(1).fastPathSlots(0).build();
        assertEquals(1, least.maxBackends());
        assertTrue(least.connect("only").tryLock("t", ACCESS_SHARE));
        assertEquals(List.of(new LockStatus<>("only", "t", ACCESS_SHARE, true, false)), least.status());
        assertRefused(IllegalStateException.class, "limit of 1 backends", () -> least.connect("second"));
    }

    @Test
    void theEqualsOfAKeyIsShownOnlyOtherKeys() throws Exception {
        record Trusting(int id) {
            @Override
            @SuppressWarnings("EqualsUnsafeCast")
            public boolean equals(Object other) {
                return id == ((Trusting) other).id;
            }

            @Override
            public int hashCode() {
                return 0;
            }
        }
        LockManager<Trusting> manager = others.<Trusting>builder().build();
        Backend<Trusting> holder = manager.connect("holder");
        Backend<Trusting> asker = manager.connect("asker");
        holder.lock(new Trusting(1), EXCLUSIVE);
        assertFalse(asker.tryAwaitConflicting(new Trusting(1), SHARE, SECOND));
        assertFalse(asker.tryLock(new Trusting(1), SHARE));
        assertTrue(holder.tryLock(new Trusting(2), SHARE));
    }

    private void assertAllRefused(String cause, Vxid vxid, List<Executable> more) {
        List<Executable> calls = new ArrayList<>(more);
        calls.addAll(List.of(
                () -> ann.lock("held", SHARE),
                () -> ann.lock("held", SHARE, SECOND),
                () -> ann.tryLock("u", ACCESS_SHARE),
                () -> ann.tryLock("u", SHARE, SECOND),
                () -> ann.unlock("held", SHARE),
                ann::unlockAll,
                ann::begin,
                ann::end,
                ann::vxid,
                () -> ann.tryAwaitEnd(vxid, Duration.ZERO),
                () -> ann.tryAwaitConflicting("u", SHARE, Duration.ZERO),
                annsInternals::requireReady,
                annsInternals::begin,
                annsInternals::unlockAllUnkept,
                () -> annsInternals.keep("u", SHARE, 0),
                () -> annsInternals.unlockKept("kept", SHARE),
                () -> annsInternals.unlockUnkept("held", SHARE),
                () -> annsInternals.awaitRelease(new OwnKey("free"), 0, 0)));
        List<Object> before = List.of(locks.status(), locks.vxidStatus());
        for (Executable call : calls) {
            assertRefused(IllegalStateException.class, cause, call);
            assertEquals(before, List.of(locks.status(), locks.vxidStatus()));
        }
    }
}
