package io.latchwork.lockmanager;

import static io.latchwork.LockMode.EXCLUSIVE;
import static io.latchwork.LockMode.SHARE;
import static io.latchwork.internal.SharedTable.FOREVER;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.LockWait;
import io.latchwork.internal.OwnKey;
import io.latchwork.internal.Waits;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The library's own locks, and cancelled waits, as {@link Waits} offers them to other packages. */
class InternalWaitsTest {
    private static final int HASH = 7;

    private final Interludes others = new Interludes();
    private final LockManager<String> locks = others.<String>builder().build();
    private final Backend<String> ann = locks.connect("ann");
    private final Backend<String> bob = locks.connect("bob");
    private final Waits.Internals<String> internals = Waits.internalsOf(ann);
    private final Waits.Party outsider = Waits.outsider(locks, "outsider");
    private boolean cancelled;

    @AfterEach
    void nothingIsLeft() {
        ann.close();
        bob.close();
        others.assertNothingIsLeftIn(locks);
    }

    @Test
    void anOwnLockIsAwaitedUntilItsReleaseAndIsNoUsersKey() throws Exception {
        assertTrue(internals.awaitRelease(key(), HASH, 0));
        outsider.hold(key(), HASH);
        assertFalse(internals.awaitRelease(key(), HASH, 0));
        assertFalse(internals.awaitRelease(key(), HASH, 5));
        assertEquals(Duration.ofNanos(5), others.elapsed());
        others.atNextSleeps(
                () -> assertTrue(Waits.outsider(locks, "second").awaitRelease(key(), HASH, FOREVER)), () -> {
                    assertEquals(List.of(new LockWait("ann", "k", SHARE, "outsider", true)), locks.blockersOf(ann));
                    assertEquals(List.of(), locks.status());
                    assertEquals(List.of(), locks.vxidStatus());
                    outsider.release(key(), HASH);
                });
        assertTrue(internals.awaitRelease(key(), HASH, FOREVER));
        assertEquals(0, locks.statistics().tableRequests());
    }

    @Test
    void aTransactionCanBeBegunWithoutItsName() {
        assertFalse(internals.isInTransaction());
        internals.begin();
        assertTrue(internals.isInTransaction());
        assertEquals("0/1", ann.vxid().orElseThrow().toString());
        ann.end();
        assertFalse(internals.isInTransaction());
    }

    @Test
    void aCancelledWaitEndsAtOnceAndIsNoTimeout() throws Exception {
        internals.cancelWaitsWhile(() -> cancelled);
        bob.lock("t", EXCLUSIVE);
        others.atNextSleeps(internals::wakeIfCancelled, () -> {
            cancelled = true;
            internals.wakeIfCancelled();
        });
        assertFalse(internals.acquire("t", SHARE, FOREVER));
        internals.wakeIfCancelled(); // nobody waits
        assertFalse(internals.acquire("t", SHARE, FOREVER));
        assertEquals(Duration.ZERO, others.elapsed());
        assertEquals(0, locks.statistics().timeouts());
        assertEquals(1, locks.status().size());

        cancelled = false;
        others.atNextSleeps(internals::wakeIfCancelled, bob::unlockAll);
        assertTrue(internals.acquire("t", SHARE, FOREVER));
    }

    @Test
    void aGrantThatComesWhileAWaitIsBeingCancelledCounts() throws Exception {
        internals.cancelWaitsWhile(() -> {
            if (cancelled) {
                bob.unlockAll();
            }
            return cancelled;
        });
        bob.lock("t", EXCLUSIVE);
        others.atNextSleeps(() -> {
            cancelled = true;
            internals.wakeIfCancelled();
        });
        assertTrue(internals.acquire("t", SHARE, FOREVER));
        assertEquals(List.of(new LockStatus<>("ann", "t", SHARE, true, false)), locks.status());
    }

    @Test
    void theRecorderIsToldHowAWaitEnded(@TempDir Path directory) throws Exception {
        Path file = directory.resolve("waits.jfr");
        internals.cancelWaitsWhile(() -> cancelled);
        bob.lock("t", EXCLUSIVE);
        try (Recording recording = new Recording()) {
            recording.enable("io.latchwork.LockWait").withThreshold(Duration.ZERO);
            recording.start();
            assertFalse(internals.acquire("t", SHARE, 1));
            others.atNextSleeps(Thread.currentThread()::interrupt, () -> {
                throw new StackOverflowError("injected");
            });
            assertThrows(InterruptedException.class, () -> ann.lock("t", SHARE));
            assertThrows(StackOverflowError.class, () -> ann.lock("t", SHARE));
            cancelled = true;
            assertFalse(internals.acquire("t", SHARE, FOREVER));
            cancelled = false;
            others.atNextSleeps(bob::unlockAll);
            assertTrue(internals.acquire("t", SHARE, FOREVER));
            recording.dump(file);
        }
        assertEquals(
                List.of("timed out", "interrupted", "failed", "cancelled", "granted"),
                RecordingFile.readAllEvents(file).stream()
                        .filter(event -> event.hasField("waiter")
                                && event.getString("waiter").equals("ann"))
                        .sorted(Comparator.comparing(event -> event.getStartTime()))
                        .map(event -> event.getString("outcome"))
                        .toList());
    }

    /** Equal to the others, but never the same object. */
    private static OwnKey key() {
        return new OwnKey("k");
    }
}
