package io.latchwork.wal;

import static io.latchwork.wal.Couriers.MOST_COURIERS;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class CouriersTest {
    private static final long MILLISECOND = 1_000_000;

    @AutoClose
    private final Stage stage = new Stage();

    private final Couriers couriers = new Couriers(stage);
    private final List<Dependant> dependants = new ArrayList<>();
    private volatile boolean undelivered;

    @BeforeEach
    void hireTheFirst() {
        stage.start(couriers::hireTheFirst);
    }

    @AfterEach
    void allEndOnceDismissed() {
        dependants.forEach(Dependant::release);
        stage.run();
        assertEquals(1, stage.threads().size(), "only one stays without work");
        couriers.dismiss();
        stage.run();
        assertEquals(List.of(), stage.threads());
    }

    @Test
    void anotherIsHiredOnlyWhenAPromiseWaitsAndAllHaveBeenStuckForAMillisecond() {
        Dependant first = deliver();
        assertTrue(couriers.supervise());
        stage.run();
        assertTrue(first.hasBegun());
        superviseAfter(0, MILLISECOND, MILLISECOND);
        assertFalse(undelivered, "only a dependant is left");
        assertEquals(1, stage.threads().size());

        Dependant second = deliver();
        superviseAfter(0, MILLISECOND - 1);
        assertTrue(undelivered);
        assertFalse(second.hasBegun());
        superviseAfter(1);
        assertTrue(second.hasBegun());

        second.release();
        stage.run();
        Dependant third = deliver();
        stage.start(
                () -> { // the idle one has been woken, and does not run meanwhile
                    couriers.supervise();
                    stage.moveTheClock(MILLISECOND);
                    assertTrue(couriers.supervise());
                });
        assertEquals(second.thread, third.thread);
        assertEquals(2, stage.threads().size());
    }

    @Test
    void couriersMayLeaveInAnyOrder() {
        for (int[] order : new int[][] {{0, 1, 2}, {0, 2, 1}, {1, 0, 2}, {2, 1, 0}, {0, 1, 2}}) {
            List<Dependant> three = List.of(deliver(), deliver(), deliver());
            superviseAfter(0, MILLISECOND, 0, MILLISECOND);
            assertTrue(three.get(2).hasBegun());
            for (int next : order) {
                three.get(next).release();
                stage.run();
            }
            assertEquals(1, stage.threads().size());
        }
    }

    @Test
    void noMoreThan256AreHired() {
        for (int i = 0; i <= MOST_COURIERS; i++) {
            deliver();
        }
        for (int i = 0; i < MOST_COURIERS; i++) {
            stage.run();
            assertTrue(couriers.supervise());
            superviseAfter(MILLISECOND);
        }
        assertEquals(256, stage.threads().size());
        assertFalse(undelivered, "the last future depends on the dependants alone");
    }

    private void superviseAfter(long... pauses) {
        for (long nanos : pauses) {
            stage.pass(nanos);
            stage.start(() -> undelivered = couriers.supervise());
        }
    }

    private Dependant deliver() {
        Promise promise = new Promise(dependants.size());
        Dependant dependant = new Dependant(promise.future);
        dependants.add(dependant);
        Promise.Queue settled = new Promise.Queue();
        settled.add(promise);
        couriers.deliver(settled);
        return dependant;
    }

    /** Blocks until it is released, and leaves the interrupt flag set. */
    private final class Dependant {
        private volatile Thread thread;
        private volatile boolean released;

        @SuppressWarnings("FutureReturnValueIgnored") // it cannot fail
        Dependant(CompletableFuture<Long> future) {
            future.thenRun(() -> {
                thread = Thread.currentThread();
                while (!released) {
                    stage.park(this);
                }
                thread.interrupt();
            });
        }

        boolean hasBegun() {
            return thread != null;
        }

        void release() {
            released = true;
            stage.unpark(thread);
        }
    }
}
