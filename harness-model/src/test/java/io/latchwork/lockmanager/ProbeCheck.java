package io.latchwork.lockmanager;

import static io.latchwork.LockMode.EXCLUSIVE;
import static io.latchwork.internal.SharedTable.FOREVER;

import io.latchwork.DeadlockException;
import io.latchwork.internal.Modes;
import io.latchwork.internal.Parker;
import io.latchwork.internal.Stopwatch;
import io.latchwork.lwlock.LWLockOperations;
import io.latchwork.model.Clients;
import io.latchwork.model.Model;
import io.latchwork.model.PassingParker;
import org.junit.jupiter.api.Test;

/** What a deadlock check reads without a lock: who is waiting, and the count of waits. */
class ProbeCheck {
    /**
     * Lockers 0, 1 and 2 each hold the key of their number, in a partition of its own, and a waiter checks at once. The
     * first two ask for each other's keys. A cycle that every check misses leaves both asleep.
     */
    public static final class Crossing extends Clients implements PassingParker {
        private static final int[] HASHES = {0, 1, 3};

        private final LockTable table =
                new LockTable(3, () -> LWLockOperations.lock(Parker.system()), this, Stopwatch.STOPPED, 0);
        private final Locker[] lockers = {new Locker("0", 0), new Locker("1", 1), new Locker("2", 2)};
        private final Object[] keys = {"0", "1", "2"};
        private String inTheFirstSleep;
        private boolean secondIsToCome;

        public Crossing(String... arguments) throws DeadlockException, InterruptedException {
            super(arguments[0]);
            for (int number = 0; number < lockers.length; number++) {
                acquire(lockers[number], number);
            }
        }

        @Override
        protected String perform(String operation) throws DeadlockException, InterruptedException {
            return switch (operation) {
                case "first" -> cross(0);
                case "second" -> cross(1);
                case "both" -> { // on one thread, which spares a third
                    secondIsToCome = true;
                    yield cross(0) + " after " + inTheFirstSleep;
                }
                case "second-quits" -> {
                    waitAndQuit(lockers[1]);
                    release(1, 1);
                    yield "quit";
                }
                default -> {
                    waitAndQuit(new Locker("other", 3));
                    yield "quit";
                }
            };
        }

        @Override
        public void park(Object blocker) {
            if (!secondIsToCome) {
                PassingParker.super.park(blocker);
                return;
            }
            secondIsToCome = false;
            try {
                inTheFirstSleep = cross(1);
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
        }

        @Override
        public long nanoTime() {
            return 0;
        }

        @Override
        protected String atRest() {
            return "";
        }

        private String cross(int number) throws InterruptedException {
            try {
                acquire(lockers[number], 1 - number);
                return "granted";
            } catch (DeadlockException e) {
                release(number, number);
                return "victim";
            }
        }

        private void waitAndQuit(Locker locker) throws DeadlockException {
            Thread.currentThread().interrupt();
            try {
                acquire(locker, 2);
            } catch (InterruptedException expected) {
                return;
            }
            throw new AssertionError("NoConflict: a held key was granted");
        }

        private void acquire(Locker locker, int key) throws DeadlockException, InterruptedException {
            table.acquire(locker, keys[key], HASHES[key], EXCLUSIVE, FOREVER);
        }

        private void release(int number, int key) {
            table.release(lockers[number], keys[key], HASHES[key], Modes.of(EXCLUSIVE));
        }
    }

    @Test
    void aProbeMeetsWaitsThatComeAndGo() {
        Model.of(Crossing.class)
                .scripts("first | second")
                .options(checker -> checker.spuriousWakeUps(0))
                .goals("victim; granted", "granted; victim")
                .bounded(1);
        Model.of(Crossing.class)
                .scripts("first | second-quits", "both | other-quits")
                .options(checker -> checker.spuriousWakeUps(0))
                .goals("granted; quit", "granted after victim")
                .bounded(2);
    }
}
