package io.latchwork.transactions;

import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.internal.OwnKey;
import io.latchwork.internal.Waits.Party;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A gate's protocol, on one thread: the other party takes its step inside a call to the lock table. */
class GateTest {
    private static final int HASH = 7;

    private final List<OwnKey> held = new ArrayList<>();
    private final List<OwnKey> awaited = new ArrayList<>();
    private final Deque<Runnable> whileShutting = new ArrayDeque<>();
    private final Deque<Runnable> whileBackingOut = new ArrayDeque<>();
    private final Deque<Runnable> whileWaiting = new ArrayDeque<>();
    private final Party table = new Party() {
        @Override
        public void hold(OwnKey key, int hash) {
            assertEquals(HASH, hash);
            assertFalse(held.contains(key), "a new lock equals one that is held");
            assertTrue(++locksMade < 10, "it keeps making locks");
            runNext(whileShutting);
            held.add(key);
        }

        @Override
        public void release(OwnKey key, int hash) {
            assertEquals(HASH, hash);
            assertTrue(held.remove(key), "released a lock that is not held");
            runNext(whileBackingOut);
        }

        /** Times out unless the next step opens the gate. */
        @Override
        public boolean awaitRelease(OwnKey key, int hash, long nanos) {
            assertEquals(HASH, hash);
            assertEquals(List.of(key), held.stream().filter(key::equals).toList());
            assertEquals(held.get(held.indexOf(key)).hashCode(), key.hashCode());
            assertTrue(awaited.size() < 10, "it keeps waiting");
            awaited.add(key);
            runNext(whileWaiting);
            return !held.contains(key);
        }
    };
    private final Gate gate = new Gate(table, HASH);
    private boolean running = true;
    private int locksMade;
    private int looks;

    @Test
    void thereIsNoLockUntilSomebodyWaits() {
        assertFalse(await(Deadline.after(Duration.ZERO)));
        finish();
        assertTrue(await());
        assertEquals(0, locksMade);
    }

    @Test
    void aWaiterThatIsWokenForNothingWaitsForANewLock() {
        whileWaiting.addAll(List.of(gate::open, this::finish));
        assertTrue(await());
        assertEquals(2, awaited.size());
        assertNotEquals(awaited.get(0), awaited.get(1));
        assertNotEquals(awaited.get(0), new OwnKey("the end"));
        assertEquals("the end", awaited.get(0).subject().toString());
        assertEquals(List.of(), held);
    }

    @Test
    void aChangeJustBeforeTheGateShutsIsNotWaitedFor() {
        whileShutting.add(this::finish);
        assertTrue(await());
        assertEquals(List.of(), awaited);
    }

    @Test
    void aChangeJustBeforeTheTimeoutCounts() {
        assertFalse(await());
        whileWaiting.add(() -> running = false);
        assertTrue(await());
        assertEquals(1, locksMade, "waiters share the lock");
    }

    @Test
    void ofTwoThatShutItAtOnceTheLoserUsesTheWinnersLock() {
        whileShutting.add(() -> assertFalse(await()));
        assertFalse(await());
        assertEquals(awaited.get(0), awaited.get(1));
        assertEquals(1, held.size());
        finish();
        assertEquals(List.of(), held);
    }

    @Test
    void theLoserShutsItAgainIfTheWinnersLockHasGone() {
        whileShutting.add(() -> assertFalse(await()));
        whileBackingOut.add(gate::open);
        whileWaiting.addAll(List.of(() -> {}, this::finish));
        assertTrue(await());
        assertEquals(List.of(), held);
    }

    @Test
    void retiringEndsThePresentWaitAndAllLaterOnes() {
        whileWaiting.add(gate::retire);
        assertTrue(await());
        assertTrue(await());
        assertEquals(1, locksMade);
        assertEquals(List.of(), held);
    }

    @Test
    void aWaiterThatShutsARetiredGateOpensItAgain() {
        whileShutting.add(gate::retire);
        assertTrue(await());
        assertEquals(List.of(), held, "NothingLeft");
    }

    @Test
    void aWaiterThatRetiringWakesFindsItRetired() {
        assertFalse(await());
        whileBackingOut.add(() -> assertTrue(await()));
        gate.retire();
        assertEquals(List.of(), held);
    }

    private void finish() {
        running = false;
        gate.open();
    }

    private boolean await() {
        return await(Deadline.after(Duration.ofHours(1)));
    }

    private boolean await(Deadline deadline) {
        return assertDoesNotThrow(() -> gate.awaitWhile(this::look, table, "the end", deadline));
    }

    private boolean look() {
        assertTrue(++looks < 100, "it spins");
        return running;
    }

    private static void runNext(Deque<Runnable> steps) {
        if (!steps.isEmpty()) {
            steps.remove().run();
        }
    }
}
