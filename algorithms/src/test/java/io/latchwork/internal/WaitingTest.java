package io.latchwork.internal;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import org.junit.jupiter.api.Test;

/** How a {@link Waiter} sleeps and wakes, with a script for what happens in each of its sleeps. */
@SuppressWarnings("UnnecessaryLambda") // named steps make the scripts readable
class WaitingTest {
    private static final class Node extends Waiter<Node> {}

    private static final class Script implements Parker {
        final Queue<Runnable> steps = new ArrayDeque<>();
        final List<String> calls = new ArrayList<>();
        Runnable atUnpark = () -> {};
        long now = Long.MAX_VALUE - 50; // it soon wraps around
        private int readings;

        @Override
        public void park(Object blocker) {
            sleep("park");
        }

        @Override
        public void parkNanos(Object blocker, long nanos) {
            sleep("park " + nanos);
        }

        private void sleep(String call) {
            assertFalse(Thread.currentThread().isInterrupted(), "a real park would return at once");
            assertFalse(steps.isEmpty(), "it sleeps once too often");
            calls.add(call);
            steps.remove().run();
        }

        @Override
        public void unpark(Thread thread) {
            assertSame(Thread.currentThread(), thread);
            calls.add("unpark");
            atUnpark.run();
        }

        @Override
        public long nanoTime() {
            assertTrue(++readings < 100, "it spins");
            return now;
        }
    }

    private final Script parker = new Script();
    private final Runnable nothing = () -> {};
    private final Runnable signal = () -> waiter().signal(parker);
    private final Runnable interrupt = () -> Thread.currentThread().interrupt();
    private Node own;

    @Test
    void onlyASignalEndsAPatientWait() {
        assertSame(Thread.currentThread(), waiter().thread());
        assertEquals(Ending.SIGNALLED, await(Patience.FOREVER, nothing, interrupt, nothing, signal));
        assertTrue(Thread.interrupted(), "the interrupt was lost");
        assertEquals(List.of("park", "park", "park", "park", "unpark"), parker.calls);
    }

    @Test
    void aSignalStandsUntilTheWaiterIsRearmed() {
        signal.run();
        assertEquals(Ending.SIGNALLED, await(Patience.forNanos(0, parker)));
        waiter().rearm();
        assertEquals(Ending.TIMED_OUT, await(Patience.forNanos(0, parker)));
    }

    @Test
    void aTimedWaitSleepsOnlyForWhatIsLeft() {
        assertEquals(
                Ending.TIMED_OUT,
                await(Patience.forNanos(100, parker), () -> parker.now += 99, nothing, () -> parker.now++));
        assertEquals(List.of("park 100", "park 1", "park 1"), parker.calls);
        assertEquals(Ending.SIGNALLED, await(Patience.forNanos(Long.MAX_VALUE, parker), nothing, signal));
    }

    @Test
    void anInterruptEndsTheOtherWaits() {
        assertEquals(Ending.INTERRUPTED, await(Patience.UNTIL_INTERRUPTED, nothing, interrupt));
        assertEquals(Ending.INTERRUPTED, await(Patience.forNanos(100, parker), interrupt));
        assertFalse(Thread.interrupted());
    }

    @Test
    void aWaiterIsSignalledBeforeItIsUnparked() {
        parker.atUnpark = () -> assertEquals(Ending.SIGNALLED, await(Patience.forNanos(0, parker)));
        signal.run();
        assertEquals(List.of("unpark"), parker.calls);
    }

    @Test
    void aRingIsSignalledInOrderAndEachMayQueueAgainAtOnce() {
        List<Node> nodes = List.of(new Node(), new Node(), new Node());
        Node ring = null;
        for (Node node : nodes) {
            ring = Waiter.addLast(ring, node);
        }
        Queue<Node> due = new ArrayDeque<>(nodes);
        parker.atUnpark = () -> {
            Node woken = due.remove();
            assertEquals(Ending.SIGNALLED, woken.await(parker, this, Patience.forNanos(0, parker)));
            Waiter.addLast(null, woken);
        };
        Waiter.signalAll(ring, parker);
        assertEquals(0, due.size());
    }

    @Test
    void anyDurationIsATimeout() {
        assertEquals(5, Patience.nanos(Duration.ofNanos(5)));
        assertEquals(0, Patience.nanos(Duration.ofSeconds(Long.MIN_VALUE)));
        assertEquals(Long.MAX_VALUE, Patience.nanos(Duration.ofSeconds(Long.MAX_VALUE)));
    }

    @Test
    void anInterruptBecomesAnException() throws InterruptedException {
        Patience.refuseIfInterrupted();
        interrupt.run();
        assertThrows(InterruptedException.class, Patience::refuseIfInterrupted);
        assertFalse(Thread.interrupted());
        for (Ending ending : Ending.values()) {
            if (ending == Ending.INTERRUPTED) {
                assertThrows(InterruptedException.class, ending::unlessInterrupted);
            } else {
                assertSame(ending, ending.unlessInterrupted());
            }
        }
    }

    /** A waiter belongs to the thread that makes it, and JUnit runs a test on another than its constructor. */
    private Node waiter() {
        if (own == null) {
            own = new Node();
        }
        return own;
    }

    private Ending await(Patience patience, Runnable... sleeps) {
        parker.steps.addAll(List.of(sleeps));
        Ending ending = waiter().await(parker, this, patience);
        assertEquals(0, parker.steps.size(), "it ended early, as " + ending);
        return ending;
    }
}
