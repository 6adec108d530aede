package io.latchwork.checker;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Searches that are long enough for several workers, for shallow bugs to be sought first, and for progress. */
class LongSearchTest {
    @TempDir
    Path directory;

    /**
     * Eight threads draw numbers, and it fails if the first three draw those in the argument. A watcher comes first, and
     * its read is shown to race only late in the search, by when other workers have that part.
     */
    public static class Draw implements Callable<Integer> {
        private final AtomicInteger next = new AtomicInteger();
        private final int[] drawn = new int[8];
        private final String forbidden;
        private volatile boolean firstCameLast;
        private boolean seen;

        public Draw(String... forbidden) {
            this.forbidden = forbidden[0];
        }

        @Override
        public Integer call() throws InterruptedException {
            Thread watcher = new Thread(() -> seen = firstCameLast);
            watcher.start();
            Thread[] threads = new Thread[drawn.length];
            for (int i = 0; i < threads.length; i++) {
                int self = i;
                threads[i] = new Thread(() -> draw(self));
                threads[i].start();
            }
            for (Thread thread : threads) {
                thread.join();
            }
            if (forbidden.equals("" + drawn[0] + drawn[1] + drawn[2])) {
                throw new IllegalStateException("drew " + forbidden);
            }
            watcher.join();
            return seen ? -1 : drawn[0];
        }

        private void draw(int self) {
            drawn[self] = next.getAndIncrement();
            if (self == 0 && drawn[self] == drawn.length - 1) {
                firstCameLast = true;
            }
        }
    }

    /** A first phase that loses an update if it is careless, and a second with 2^60 executions or so. */
    public static class TwoPhases implements Callable<Integer> {
        private final AtomicInteger count = new AtomicInteger();
        private final AtomicInteger busy = new AtomicInteger();
        private final boolean careless;

        public TwoPhases(String... variant) {
            careless = variant[0].equals("careless");
        }

        @Override
        public Integer call() throws InterruptedException {
            Runnable add = careless ? () -> count.set(count.get() + 1) : count::incrementAndGet;
            CheckerTest.inParallel(add, add);
            if (count.get() != 2) {
                throw new IllegalStateException("lost update");
            }
            CheckerTest.inParallel(this::keepBusy, this::keepBusy);
            return 2;
        }

        private void keepBusy() {
            for (int i = 0; i < 32; i++) {
                busy.setOpaque(i);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"none", "210", "765", "407"})
    void anyNumberOfWorkersGivesTheSameResult(String forbidden) {
        Checker checker = Checker.of(Draw.class).arguments(forbidden).saveIn(directory);
        Result alone = checker.workers(1).explore();
        assertEquals(forbidden.equals("none") ? Verdict.COMPLETE : Verdict.FAILED, alone.verdict(), alone::toString);
        for (int workers : List.of(2, 5)) {
            Result shared = checker.workers(workers).explore();
            assertEquals(alone.toString(), shared.toString());
            assertEquals(alone.executions(), shared.executions());
            assertEquals(alone.outcomes(), shared.outcomes());
        }
    }

    @Test
    void aShallowBugIsFoundInASearchThatWouldNeverEnd() {
        Result result = Checker.of(TwoPhases.class)
                .arguments("careless")
                .saveIn(directory)
                .explore();
        assertTrue(result.reason().endsWith("lost update"), result::toString);
    }

    @Test
    void aSearchThatRunsOutShowsItsProgressAndSaysWhatItFinished() {
        PrintStream original = System.err;
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        Result result;
        try {
            System.setErr(new PrintStream(printed, true, StandardCharsets.UTF_8));
            result = Checker.of(TwoPhases.class)
                    .arguments("careful")
                    .budget(Duration.ofSeconds(7))
                    .explore();
        } finally {
            System.setErr(original);
        }
        assertEquals(Verdict.INCOMPLETE, result.verdict());
        assertTrue(
                result.reason().matches(".*ran out.*; finished: every schedule with up to \\d preemptions?, .*"),
                result::reason);
        String lines = printed.toString(StandardCharsets.UTF_8);
        assertTrue(
                lines.matches("(?s)TwoPhases\\(careful\\): [\\d,]+ executions in \\d+ s, [\\d,]+ a second.*"), lines);
    }

    @Test
    void theEstimateIsRounded() {
        assertEquals(
                "Big: 12,345 executions in 5 s, 2,469 a second, of roughly 50,000",
                Progress.line("Big", 12_345, 0.25, Duration.ofSeconds(5)));
    }

    @Test
    void aSearchNeedsAWorker() {
        assertThrows(
                IllegalArgumentException.class, () -> Checker.of(Draw.class).workers(0));
    }
}
