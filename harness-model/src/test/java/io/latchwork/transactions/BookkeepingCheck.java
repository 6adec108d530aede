package io.latchwork.transactions;

import static io.latchwork.transactions.SessionsCheck.untimed;

import io.latchwork.internal.Stopwatch;
import io.latchwork.kit.Settings;
import io.latchwork.model.DiskClients;
import io.latchwork.model.Model;
import io.latchwork.model.PassingParker;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.Test;

/** Small races on what is kept about the clients: the roster, listings, gates, ages and reserved xids. */
class BookkeepingCheck {
    /** A client reads the time while the ticker starts and ends. The time stands still, and the ticker never sleeps. */
    public static final class Ticking implements Callable<String>, PassingParker {
        private static final long NOW = 5;

        @Override
        public String call() {
            AgeClock clock = new AgeClock(new Stopwatch(this));
            clock.noteBatch(1);
            if (clock.recent() != NOW) {
                throw new AssertionError("the time is one that the clock never showed");
            }
            return "";
        }

        @Override
        public long nanoTime() {
            unpark(Thread.currentThread());
            return NOW;
        }
    }

    /** A client reads the time during the first tick. The ticker then sleeps for good, which keeps a counter-example short. */
    public static final class FirstTick implements Callable<String>, PassingParker {
        private static final long NOW = 5;

        private final Thread client = Thread.currentThread();
        private boolean ticked;

        @Override
        public String call() {
            AgeClock clock = new AgeClock(new Stopwatch(this));
            clock.noteBatch(1);
            if (clock.recent() != NOW) {
                throw new AssertionError("the time is one that the clock never showed");
            }
            return "";
        }

        @Override
        public long nanoTime() {
            if (!Thread.currentThread().equals(client)) {
                while (ticked) {
                    park(this);
                }
                ticked = true;
            }
            return NOW;
        }
    }

    @Test
    void clientsComeAndGo() {
        untimed(
                        Lodgers.class,
                        "leave | connect",
                        "be-late | be-late",
                        "leave connect | list",
                        "leave | count",
                        "leave | ask",
                        "leave | stop",
                        "stop | ask",
                        "drain | close",
                        "cancel-first | cancel-second")
                .goals("leave; connect", "leave; refused", "ended", "running", "stopped")
                .bounded(Settings.bound(1, 2));
    }

    @Test
    void oneTransactionIsNotTakenForTheNext() {
        untimed(
                        Successors.class,
                        "end begin | list",
                        "begin | list",
                        "end | take-over",
                        "release | look",
                        "take | await",
                        "take release | await")
                .goals("listed the first", "listed the next", "busy", "take-over")
                .bounded(Settings.bound(2, 3));
    }

    @Test
    void anEndedTransactionHasNoBlockers() {
        untimed(Successors.class, "wait begin | blockers | unlock").bounded(Settings.bound(1, 2));
    }

    @Test
    void aGateReleasesEachLockOnce() {
        untimed(GateUsers.class, "shut | shut", "shut open | open", "shut open | shut")
                .complete();
    }

    @Test
    void theTickerShowsOnlyRealTimes() {
        Model.of(Ticking.class)
                .options(checker -> checker.clockJumps(0).spuriousWakeUps(0))
                .bounded(Settings.bound(3, 4));
    }

    @Test
    void theFirstTickShowsARealTime() {
        Model.of(FirstTick.class)
                .options(checker -> checker.clockJumps(0).spuriousWakeUps(0))
                .complete();
    }

    @Test
    void theControlFilesKeepEveryPromise() {
        DiskClients.crashing(
                        Reservers.class,
                        "open > reserve:2 | reserve:5",
                        "open > reserve:2 | note:9",
                        "open reserve:2 > release:3 | note:9",
                        "open > reserve:2 | close")
                .goals("refused; close", "reserve; close")
                .bounded(Settings.bound(1, 2));
    }
}
