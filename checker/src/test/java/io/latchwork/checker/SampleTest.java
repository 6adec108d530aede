package io.latchwork.checker;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Path;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Random executions in place of a search. */
class SampleTest {
    @TempDir
    Path directory;

    /** Far too large to exhaust. With an argument, it fails if one thread is late for a write that comes near the end. */
    public static class Crowd implements Callable<Object> {
        final boolean hasBug;
        final AtomicInteger mix = new AtomicInteger();
        final AtomicInteger phase = new AtomicInteger();

        public Crowd() {
            hasBug = false;
        }

        public Crowd(String... arguments) {
            hasBug = arguments.length > 0;
        }

        @Override
        public Object call() throws Exception {
            Threads.together(
                    () -> stir(1),
                    () -> stir(2),
                    () -> {
                        stir(3);
                        phase.set(1);
                        phase.set(2);
                    },
                    () -> {
                        if (phase.get() == 1 && hasBug) {
                            throw new AssertionError("caught in between");
                        }
                    });
            return mix.get();
        }

        private void stir(int by) {
            for (int i = 0; i < 12; i++) {
                mix.set(3 * mix.get() + by);
            }
        }
    }

    /** Fails only on a stale value. */
    public static class Stale implements Callable<Object> {
        final AtomicInteger data = new AtomicInteger();
        final AtomicInteger flag = new AtomicInteger();

        @Override
        public Object call() throws Exception {
            Threads.together(
                    () -> {
                        data.setOpaque(1);
                        flag.setOpaque(1);
                    },
                    () -> {
                        while (flag.getOpaque() == 0) {
                            Thread.onSpinWait();
                        }
                        if (data.getOpaque() == 0) {
                            throw new AssertionError("stale");
                        }
                    });
            return "";
        }
    }

    @Test
    void aPassSaysThatItWasSampledAndDependsOnlyOnTheSeed() {
        Result result = Checker.of(Crowd.class).sample(50, 7).verify();
        assertEquals(Verdict.BOUNDED, result.verdict());
        assertTrue(result.isSampled());
        assertEquals(50, result.executions());
        assertTrue(result.toString().contains("is SAMPLED") && result.bounds().contains("seed 7"), result::toString);
        assertEquals(
                result.outcomes(),
                Checker.of(Crowd.class).sample(50, 7).verify().outcomes());
        assertNotEquals(
                result.outcomes(),
                Checker.of(Crowd.class).sample(50, 8).verify().outcomes());
    }

    @Test
    void itFindsANarrowWindowAndSavesIt() {
        Result result = Checker.of(Crowd.class)
                .arguments("bug")
                .saveIn(directory)
                .sample(3_000, 1)
                .explore();
        assertTrue(result.reason().contains("caught in between"), result::toString);
        Result replayed = Checker.replay(result.replayFile().orElseThrow());
        assertEquals(result.counterExample(), replayed.counterExample());
        assertEquals(result.bounds(), replayed.bounds());
    }

    @Test
    void itReadsStaleValues() {
        Result result = Checker.of(Stale.class).saveIn(directory).sample(300, 1).explore();
        assertTrue(result.reason().contains("stale"), result::toString);
    }

    @Test
    void aGoalThatNoSampleReachesIsNotShownToBeOutOfReach() {
        assertEquals(
                Verdict.INCOMPLETE,
                Checker.of(Crowd.class).goal("never").sample(5, 1).explore().verdict());
    }

    @Test
    void itRefusesWhatMakesNoSense() {
        assertThrows(
                IllegalArgumentException.class, () -> Checker.of(Crowd.class).sample(0, 1));
        assertThrows(
                IllegalArgumentException.class,
                () -> Checker.of(Crowd.class).sample(1, 1).preemptions(1).explore());
    }
}
