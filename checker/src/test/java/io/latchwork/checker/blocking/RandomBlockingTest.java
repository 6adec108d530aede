package io.latchwork.checker.blocking;

import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.checker.Checker;
import io.latchwork.checker.Result;
import io.latchwork.checker.Verdict;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Both searches against a naive one, on random programs that spin, lock, park, wait and interrupt. */
class RandomBlockingTest {
    private static final long SEED = Long.getLong("latchwork.seed", 1);
    private static final int PROGRAMS = Integer.getInteger("latchwork.programs", 150);

    @Test
    void sameOutcomesAndSameHangs(@TempDir Path directory) {
        Random random = new Random(SEED);
        int hangs = 0;
        for (int i = 0; i < PROGRAMS; i++) {
            String[] program = randomProgram(random);
            Interleavings all = new Interleavings(Interleavings.UNBOUNDED, program);
            hangs += all.canHang ? 1 : 0;
            Checker checker = Checker.of(RealThreads.class)
                    .arguments(program)
                    .spuriousWakeUps(0)
                    .saveIn(directory);
            assertBetween(all, checker.explore(), all);
            int bound = i % 3;
            assertBetween(
                    new Interleavings(bound, program),
                    checker.preemptions(bound).explore(),
                    all);
        }
        assertTrue(hangs > PROGRAMS / 10 && hangs < PROGRAMS * 2 / 3, hangs + " programs can hang");
    }

    @Test
    void aLateTimeoutChangesOnlyAProgramThatCouldHang(@TempDir Path directory) {
        Random random = new Random(SEED + 1);
        // Few random programs contend for the semaphore and cannot hang, and only those show a timeout that is early.
        String borrows = Operation.ACQUIRE.on(0) + Operation.RELEASE.on(0);
        List<String[]> programs = new ArrayList<>(List.<String[]>of(new String[] {borrows, borrows}));
        for (int i = 0; i < PROGRAMS; i++) {
            programs.add(randomProgram(random));
        }
        int rescued = 0;
        for (String[] program : programs) {
            Interleavings all = new Interleavings(Interleavings.UNBOUNDED, program);
            Result timed = Checker.of(RealThreads.Timed.class)
                    .arguments(program)
                    .spuriousWakeUps(0)
                    .lateTimeouts()
                    .saveIn(directory)
                    .explore();
            if (!all.canHang) {
                assertBetween(all, timed, all);
            } else if (timed.verdict().passed()) { // a second look has made up for a lost wake-up
                assertTrue(timed.outcomes().containsAll(all.outcomes), timed::toString);
                rescued++;
            } else {
                assertTrue(timed.reason().endsWith("can never go on"), timed::toString);
            }
        }
        assertTrue(rescued > 0, "no timeout ever came");
    }

    @Test
    void aSampleShowsOnlyWhatCanHappenAndMostHangs(@TempDir Path directory) {
        Random random = new Random(SEED + 2);
        int hangs = 0;
        int found = 0;
        for (int i = 0; i < PROGRAMS / 2; i++) {
            String[] program = randomProgram(random);
            Interleavings all = new Interleavings(Interleavings.UNBOUNDED, program);
            Result sample = Checker.of(RealThreads.class)
                    .arguments(program)
                    .spuriousWakeUps(0)
                    .sample(100, SEED)
                    .saveIn(directory)
                    .explore();
            hangs += all.canHang ? 1 : 0;
            found += sample.verdict() == Verdict.FAILED ? 1 : 0;
            assertTrue(
                    sample.verdict().passed() || (all.canHang && sample.reason().endsWith("can never go on")),
                    sample::toString);
            assertTrue(all.outcomes.containsAll(sample.outcomes()), sample::toString);
        }
        assertTrue(hangs > 0 && found >= 0.9 * hangs, found + " of " + hangs + " hangs were found");
    }

    private static void assertBetween(Interleavings least, Result result, Interleavings most) {
        String which = "seed " + SEED + ": " + result + " " + result.outcomes();
        if (result.verdict() == Verdict.FAILED) {
            assertTrue(most.canHang && result.reason().endsWith("can never go on"), which);
        } else {
            assertTrue(result.verdict().passed() && !least.canHang, which);
            assertTrue(result.outcomes().containsAll(least.outcomes), which + " lacks some of " + least.outcomes);
            assertTrue(most.outcomes.containsAll(result.outcomes()), which + " exceeds " + most.outcomes);
        }
    }

    private static String[] randomProgram(Random random) {
        String[] threads = new String[2 + random.nextInt(2)];
        for (int self = 0; self < threads.length; self++) {
            threads[self] = "";
            for (int left = 1 + random.nextInt(5 - threads.length); left > 0; left--) {
                threads[self] += randomSteps(random, self, false);
            }
        }
        return threads;
    }

    /** The first thread tends to wait, and the others to wake. */
    private static String randomSteps(Random random, int self, boolean locked) {
        int variable = random.nextInt(4) / 3;
        int other = self == 0 ? 0 : random.nextInt(self);
        boolean waits = random.nextInt(self == 0 ? 2 : 8) == 0;
        String set = Operation.SET.on(variable);
        return switch (random.nextInt(12)) {
            case 0 -> (random.nextBoolean() ? Operation.SET : Operation.CLEAR).on(variable);
            case 1 -> Operation.GET.on(variable);
            case 2 -> Operation.ADD.on(variable);
            case 3 -> waits ? Operation.SPIN_UNTIL_SET.on(variable) : set;
            case 4 ->
                locked
                        ? set
                        : Operation.TEST_AND_SET_LOCK.on(0)
                                + randomSteps(random, self, true)
                                + Operation.TEST_AND_SET_UNLOCK.on(0);
            case 5 -> locked ? set : Operation.LOCK.on(0) + randomSteps(random, self, true) + Operation.UNLOCK.on(0);
            case 6 -> (locked || random.nextBoolean() ? Operation.TRY_ACQUIRE : Operation.TRY_LOCK).on(0);
            case 7 -> (random.nextBoolean() ? Operation.ACQUIRE : Operation.RELEASE).on(0);
            case 8, 9 -> waits ? Operation.PARK_UNTIL_SET.on(variable) : set + Operation.UNPARK.on(other);
            case 10 -> waits ? Operation.WAIT_UNTIL_SET.on(variable) : set + Operation.NOTIFY.on(0);
            default -> Operation.INTERRUPT.on(other);
        };
    }
}
