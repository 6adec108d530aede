package io.latchwork.lockmanager;

import static io.latchwork.LockMode.ACCESS_EXCLUSIVE;
import static io.latchwork.LockMode.ACCESS_SHARE;
import static io.latchwork.LockMode.EXCLUSIVE;
import static io.latchwork.LockMode.ROW_EXCLUSIVE;
import static io.latchwork.LockMode.SHARE;
import static io.latchwork.testing.Refusals.assertRefused;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.DeadlockException;
import io.latchwork.LockMode;
import io.latchwork.LockWait;
import io.latchwork.lazyvxid.Vxid;
import io.latchwork.testing.Background.Action;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

/** How each kind of wait ends, and when. */
class WaitingTest {
    private static final Duration SECOND = Duration.ofSeconds(1); // the default deadlock timeout

    private final Interludes others = new Interludes();
    private final LockManager<String> locks = others.<String>builder().build();
    private final Backend<String> ann = locks.connect("ann");
    private final Backend<String> bob = locks.connect("bob");
    private final Backend<String> cy = locks.connect("cy");

    @AfterEach
    void nothingIsLeft() {
        assertFalse(Thread.interrupted());
        List.of(ann, bob, cy).forEach(Backend::close);
        others.assertNothingIsLeftIn(locks);
    }

    @Test
    void everyFormOfWaitReturnsOnceItsWayIsFree() throws Exception {
        List<Action> waits = List.of(
                () -> bob.lock("t", SHARE),
                () -> bob.lock("t", SHARE, SECOND),
                () -> assertTrue(bob.tryLock("t", SHARE, SECOND)),
                () -> bob.awaitConflicting("t", SHARE),
                () -> assertTrue(bob.tryAwaitConflicting("t", SHARE, SECOND)));
        others.atEachWakeUp(() -> assertTrue(others.isFree(0), "a waiter is woken while its partition is locked"));
        for (Action wait : waits) {
            ann.lock("t", ROW_EXCLUSIVE);
            others.atNextSleeps(() -> {}, () -> ann.unlock("t", ROW_EXCLUSIVE));
            wait.run();
            bob.unlockAll();
            others.assertNothingIsLeftIn(locks);
        }
        Vxid vxid = ann.begin();
        others.atNextSleeps(ann::end);
        assertTrue(bob.tryAwaitEnd(vxid, SECOND));
        assertEquals(Duration.ZERO, others.elapsed());
        assertEquals(
                List.of(6L, 1L, 5L, 0L),
                List.of(
                        locks.statistics().waits(),
                        locks.statistics().materializedVxids(),
                        locks.statistics().transfers(),
                        locks.statistics().timeouts()));
    }

    @Test
    void everyTimedWaitEndsOnTime() throws Exception {
        ann.lock("t", EXCLUSIVE);
        cy.lock("u", EXCLUSIVE);
        Vxid vxid = cy.begin();
        for (Duration timeout : List.of(Duration.ZERO, Duration.ofMillis(300), SECOND, Duration.ofMillis(2500))) {
            Duration start = others.elapsed();
            assertFalse(bob.tryLock("t", SHARE, timeout));
            assertEquals(
                    List.of(new LockWait("bob", "t", SHARE, "ann", true)),
                    assertThrows(LockTimeoutException.class, () -> bob.lock("t", SHARE, timeout))
                            .blockers());
            assertFalse(bob.tryAwaitEnd(vxid, timeout));
            assertFalse(bob.tryAwaitConflicting("t", SHARE, timeout));
            assertFalse(bob.tryAwaitConflicting("u", SHARE, timeout));
            assertEquals(timeout.multipliedBy(5), others.elapsed().minus(start));
        }
        assertEquals(15, locks.statistics().timeouts());
    }

    @Test
    void theHoldersOfAKeyShareOneTimeout() throws Exception {
        ann.begin();
        ann.lock("t", SHARE);
        cy.lock("t", SHARE);
        others.atNextSleeps(() -> {
            others.pass(Duration.ofMillis(300));
            ann.end();
        });
        assertFalse(bob.tryAwaitConflicting("t", EXCLUSIVE, SECOND));
        assertEquals(SECOND, others.elapsed());
    }

    @Test
    void onlyAWaitThatOutlastsTheDeadlockTimeoutChecks() throws Exception {
        ann.lock("t", EXCLUSIVE);
        bob.lock("u", EXCLUSIVE);
        others.atNextSleeps(() -> {
            assertFalse(bob.tryLock("t", SHARE, SECOND));
            assertThrows(DeadlockException.class, () -> bob.tryLock("t", SHARE, SECOND.plusNanos(1)));
            assertThrows(DeadlockException.class, () -> bob.lock("t", SHARE));
            assertEquals(SECOND.multipliedBy(3), others.elapsed());
            bob.unlockAll();
        });
        ann.lock("u", SHARE);
        assertEquals(2, locks.statistics().deadlocks());
    }

    @Test
    void twoUpgradesAreADeadlockAtOnce() throws Exception {
        ann.lock("t", SHARE);
        bob.lock("t", SHARE);
        others.atNextSleeps(() -> {
            assertEquals(
                    List.of(
                            new LockWait("bob", "t", EXCLUSIVE, "ann", true),
                            new LockWait("ann", "t", ACCESS_EXCLUSIVE, "bob", true)),
                    assertThrows(DeadlockException.class, () -> bob.lock("t", EXCLUSIVE))
                            .cycle());
            bob.unlockAll();
        });
        ann.lock("t", ACCESS_EXCLUSIVE);
        assertEquals(Duration.ZERO, others.elapsed());
        assertEquals(1, locks.statistics().deadlocks());
    }

    @Test
    void aCheckLetsAReaderPassTheWriterThatWaitsForItsWaiter() throws Exception {
        ann.lock("t", SHARE);
        cy.lock("u", EXCLUSIVE);
        others.atNextSleeps(
                () -> {
                    bob.lock("t", EXCLUSIVE);
                    bob.unlockAll();
                },
                () -> {
                    cy.lock("t", SHARE);
                    assertEquals(SECOND, others.elapsed());
                    cy.unlockAll();
                    throw new IllegalStateException("bob gives up");
                });
        // The innermost call ends first, so the writer is taken out of its queue by a failure.
        assertRefused(IllegalStateException.class, "bob gives up", () -> ann.lock("u", SHARE));
        assertEquals(List.of(new LockStatus<>("ann", "t", SHARE, true, false)), locks.status());
    }

    @Test
    void aGrantBeatsATimeoutOrAnInterruptThatHasNotWithdrawnTheRequestYet() throws Exception {
        for (boolean interrupt : new boolean[] {false, true}) {
            ann.lock("t", EXCLUSIVE);
            others.atNextSleeps(
                    () -> {
                        others.guard(0).lockExclusive();
                        if (interrupt) {
                            Thread.currentThread().interrupt();
                        } else {
                            others.pass(SECOND);
                        }
                    },
                    () -> {
                        others.guard(0).unlockExclusive();
                        ann.unlockAll();
                    });
            assertTrue(bob.tryLock("t", SHARE, SECOND));
            assertEquals(interrupt, Thread.interrupted());
            bob.unlock("t", SHARE);
        }
        assertEquals(0, locks.statistics().timeouts());
    }

    @Test
    void anInterruptIsNoTimeout() throws Exception {
        ann.lock("t", EXCLUSIVE);
        others.atNextSleeps(Thread.currentThread()::interrupt);
        assertThrows(InterruptedException.class, () -> bob.tryLock("t", SHARE, SECOND));
        assertEquals(0, locks.statistics().timeouts());
    }

    @Test
    void anInterruptOnEntryFailsEvenACallThatNeedNotWait() {
        Vxid ended = bob.begin();
        bob.end();
        for (Executable call : List.<Executable>of(
                () -> ann.lock("t", SHARE),
                () -> ann.lock("t", SHARE, SECOND),
                () -> ann.tryLock("t", SHARE, SECOND),
                () -> ann.awaitEnd(ended),
                () -> ann.tryAwaitEnd(ended, Duration.ZERO),
                () -> ann.tryAwaitConflicting("t", SHARE, Duration.ZERO))) {
            Thread.currentThread().interrupt();
            assertThrows(InterruptedException.class, call);
        }
    }

    @Test
    void aWaiterThatIsStruckHoldsNothingEvenIfItHadBeenGranted() throws Exception {
        for (boolean granted : new boolean[] {false, true}) {
            ann.lock("t", EXCLUSIVE);
            others.atNextSleeps(() -> {
                if (granted) {
                    ann.unlockAll();
                }
                throw new StackOverflowError("injected");
            });
            assertRefused(StackOverflowError.class, "injected", () -> bob.lock("t", SHARE));
            assertEquals(granted ? 0 : 1, locks.status().size());
        }
    }

    @Test
    void aWaiterIsWokenThoughNobodyAwaitsTheHoldersDepartureAnyMore() throws Exception {
        ann.lock("t", EXCLUSIVE);
        assertFalse(cy.tryAwaitConflicting("t", SHARE, Duration.ZERO));
        others.atNextSleeps(ann::unlockAll);
        bob.lock("t", SHARE);
    }

    @Test
    void aHolderOutsideATransactionIsAwaitedUntilItsLastConflictingModeHasGone() throws Exception {
        for (LockMode mode : List.of(ACCESS_SHARE, ROW_EXCLUSIVE, EXCLUSIVE)) {
            ann.lock("t", mode);
        }
        bob.lock("t", ACCESS_SHARE);
        assertFalse(cy.tryAwaitConflicting("t", SHARE, Duration.ZERO));
        others.atNextSleeps(() -> ann.unlock("t", EXCLUSIVE), () -> {
            assertEquals(List.of(new LockWait("bob", "t", SHARE, "ann", true)), locks.blockersOf(bob));
            ann.unlock("t", ROW_EXCLUSIVE);
        });
        bob.awaitConflicting("t", SHARE);
        assertTrue(ann.tryAwaitConflicting("t", EXCLUSIVE, Duration.ZERO));
    }

    @Test
    void closingEndsTheTransactionBeforeAnybodyGetsItsLocks() throws Exception {
        Vxid vxid = ann.begin();
        ann.lock("t", EXCLUSIVE);
        others.atEachWakeUp(() -> assertTrue(vxid.hasEnded()));
        others.atNextSleeps(ann::close);
        bob.lock("t", SHARE);
    }
}
