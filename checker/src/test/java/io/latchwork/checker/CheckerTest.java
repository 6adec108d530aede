package io.latchwork.checker;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The API: options, verdicts that are not a pass, and what a result holds. */
class CheckerTest {
    @TempDir
    Path directory;

    public static class TwoIncrements implements Callable<Integer> {
        private volatile int count;

        @Override
        @SuppressWarnings("NonAtomicVolatileUpdate")
        public Integer call() throws InterruptedException {
            inParallel(() -> count++, () -> count++);
            return count;
        }
    }

    public static class StaleMessage implements Callable<String> {
        private final AtomicInteger message = new AtomicInteger();
        private final AtomicInteger sent = new AtomicInteger();

        @Override
        public String call() throws InterruptedException {
            Runnable sender = () -> {
                message.setOpaque(1);
                message.setOpaque(2);
                sent.setOpaque(1);
            };
            inParallel(sender, () -> {
                if (sent.getAcquire() == 1 && message.getOpaque() == 1) {
                    throw new IllegalStateException("an old message");
                }
            });
            return "";
        }
    }

    public static class OwnSlots implements Callable<String> {
        private final int[] slots = new int[2];
        private int step = 1;

        @Override
        public String call() throws InterruptedException {
            step++;
            inParallel(() -> slots[0] += step, () -> slots[1] += step);
            return slots[0] + " " + slots[1];
        }
    }

    /** Two threads that each add 1 so many times, in as many orders as there are ways to interleave them. */
    public static class Adders implements Callable<Integer> {
        private final AtomicInteger count = new AtomicInteger();
        private final String[] times;

        public Adders(String... times) {
            this.times = times;
        }

        @Override
        public Integer call() throws InterruptedException {
            inParallel(() -> add(times[0]), () -> add(times[1]));
            return count.get();
        }

        private void add(String howOften) {
            for (int left = Integer.parseInt(howOften); left > 0; left--) {
                count.incrementAndGet();
            }
        }
    }

    public static class Asserting extends TwoIncrements {
        @Override
        public Integer call() throws InterruptedException {
            assertEquals(2, super.call(), "the count");
            return 2;
        }
    }

    public static class NeedsAnArgument implements Callable<String> {
        public NeedsAnArgument(int unused) {}

        @Override
        public String call() {
            return "";
        }
    }

    public abstract static class Unfinished implements Callable<String> {}

    static void inParallel(Runnable first, Runnable second) throws InterruptedException {
        Thread one = new Thread(first, "one");
        Thread two = new Thread(second, "two");
        one.start();
        two.start();
        one.join();
        two.join();
    }

    @Test
    void oneLineVerifiesAScenario() {
        Result result = Checker.verify(TwoIncrements.class);
        assertEquals(Verdict.COMPLETE, result.verdict());
        assertEquals(Set.of("1", "2"), result.outcomes());
        assertTrue(result.bounds().contains("1 spurious wake-up, 1 spurious weak compare-and-set failure"));
    }

    @Test
    void aPreemptionBoundIsNamedAndKept() {
        Result result = Checker.of(TwoIncrements.class).preemptions(0).verify();
        assertEquals(Verdict.BOUNDED, result.verdict());
        assertEquals(Set.of("2"), result.outcomes());
        assertTrue(result.bounds().contains("at most 0 preemptions"));
        assertEquals(
                Set.of("1", "2"),
                Checker.of(TwoIncrements.class).preemptions(1).verify().outcomes());
    }

    @Test
    void aGoalThatNoExecutionReachesFails() {
        Result result = Checker.of(TwoIncrements.class).goal("1").goal("3").explore();
        assertEquals(Verdict.FAILED, result.verdict());
        assertEquals("no execution reached the goal \"3\"", result.reason());
    }

    @Test
    void junitsAssertionsWorkInsideAScenario() {
        assertTrue(Checker.of(Asserting.class)
                .saveIn(directory)
                .explore()
                .reason()
                .endsWith("the count ==> expected: <2> but was: <1>"));
    }

    @Test
    void aSpentBudgetIsNoPass() {
        Checker endless = Checker.of(Adders.class).arguments("40", "40").budget(Duration.ofMillis(200));
        assertTrue(
                assertThrows(AssertionError.class, endless::verify).getMessage().contains("INCOMPLETE: the budget"));
    }

    @Test
    void anInterruptIsNoPassAndStaysSet() {
        Checker endless = Checker.of(Adders.class).arguments("40", "40");
        Thread.currentThread().interrupt();
        Result result = endless.explore();
        assertTrue(Thread.interrupted());
        assertEquals(Verdict.INCOMPLETE, result.verdict());
    }

    @Test
    void aStaleReadNamesTheWriteThatItSaw() {
        CounterExample example = Checker.of(StaleMessage.class)
                .saveIn(directory)
                .explore()
                .counterExample()
                .orElseThrow();
        List<CounterExample.Step> steps = example.steps();
        CounterExample.Step read = steps.get(steps.size() - 1);
        CounterExample.Step write = steps.get(read.staleFrom().orElseThrow() - 1);

        assertEquals(List.of("main", "one", "two"), example.threads());
        assertEquals(
                List.of(2, "read", "1", "opaque"), List.of(read.thread(), read.action(), read.read(), read.mode()));
        assertEquals(List.of(1, read.location(), "1"), List.of(write.thread(), write.location(), write.written()));
        assertEquals(OptionalInt.empty(), steps.get(steps.size() - 2).staleFrom());
        assertTrue(read.source().matches("CheckerTest\\.java:\\d+"), read.source());
        assertTrue(example.toString().endsWith("STALE: sees the write at step " + write.number()), example.toString());
    }

    @Test
    void contentionIsWhatOneThreadWritesAndAnotherUses() {
        assertEquals(
                Set.of("TwoIncrements.count"),
                Checker.verify(TwoIncrements.class).contended());
        assertEquals(Set.of(), Checker.verify(OwnSlots.class).contended());
    }

    @Test
    void explorationsRunSideBySide() {
        CompletableFuture<Result> other = CompletableFuture.supplyAsync(
                () -> Checker.of(Adders.class).arguments("5", "5").verify());
        assertEquals(210, Checker.of(Adders.class).arguments("4", "6").verify().executions());
        assertEquals(252, other.join().executions());
    }

    @ParameterizedTest
    @CsvSource({
        "no.such.Scenario, there is no class no.such.Scenario on the class path",
        "java.lang.String, does not implement java.util.concurrent.Callable",
        "io.latchwork.checker.CheckerTest.Unfinished, not abstract",
        "io.latchwork.checker.CheckerTest$NeedsAnArgument, no constructor that takes no arguments",
        "io.latchwork.checker.CheckerTest.Adders, no constructor that takes no arguments"
    })
    void whatIsNoScenarioIsRefusedInOneLine(String name, String says) {
        String message = assertThrows(
                        IllegalArgumentException.class,
                        () -> Checker.of(getClass().getClassLoader(), name).explore())
                .getMessage();
        assertTrue(message.endsWith(says) && message.lines().count() == 1, message);
    }

    @Test
    void badOptionsAreRefused() {
        Checker checker = Checker.of(TwoIncrements.class);
        assertThrows(IllegalArgumentException.class, () -> checker.preemptions(-1));
        assertThrows(IllegalArgumentException.class, () -> checker.spuriousWakeUps(101));
        assertThrows(IllegalArgumentException.class, () -> checker.budget(Duration.ZERO));
        assertThrows(IllegalArgumentException.class, () -> checker.goal(" "));
    }
}
