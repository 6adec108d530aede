package io.latchwork.checker.reductions;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.checker.Checker;
import io.latchwork.checker.Result;
import io.latchwork.checker.Verdict;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicIntegerArray;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SymmetryTest {
    private static final long SEED = Long.getLong("latchwork.seed", 1);
    private static final int PROGRAMS = Integer.getInteger("latchwork.programs", 150);
    private static final String OPERATIONS = "raswcxlu";

    @TempDir
    Path directory;

    /**
     * Each argument is a thread: pairs of an operation and a variable. One that begins with {@code !} is run by the
     * main thread in place of a start. The outcome does not tell threads with the same script apart.
     */
    public static class Scripted implements Callable<String> {
        private final AtomicIntegerArray variables = new AtomicIntegerArray(2);
        private final String[] scripts;

        public Scripted(String... scripts) {
            this.scripts = scripts;
        }

        @Override
        public String call() throws InterruptedException {
            Thread[] threads = new Thread[scripts.length];
            String[] seen = new String[scripts.length];
            for (int i = 0; i < threads.length; i++) {
                int self = i;
                threads[i] = new Thread(() -> seen[self] = run(scripts[self]), "t" + i);
                if (scripts[i].startsWith("!")) {
                    seen[i] = run(scripts[i].substring(1));
                } else {
                    threads[i].start();
                }
            }
            for (Thread thread : threads) {
                thread.join();
            }
            Arrays.sort(seen);
            return Arrays.toString(seen) + variables;
        }

        private String run(String script) {
            String seen = script + ":";
            for (int at = 0; at < script.length(); at += 2) {
                seen += perform(script.charAt(at), script.charAt(at + 1) - '0');
            }
            return seen;
        }

        private int perform(char operation, int variable) {
            switch (operation) {
                case 's' -> variables.setOpaque(variable, 1);
                case 'w' -> variables.set(variable, 0);
                case 'u' -> {
                    while (variables.getAcquire(variable) == 0) {
                        Thread.onSpinWait();
                    }
                }
                case 'l' -> {
                    synchronized (this) {
                        return variables.getAndIncrement(variable);
                    }
                }
                default -> {
                    return switch (operation) {
                        case 'r' -> variables.getOpaque(variable);
                        case 'a' -> variables.getAndIncrement(variable);
                        case 'c' -> variables.compareAndExchangeRelease(variable, 0, 2);
                        default -> variables.getAndSet(variable, 3);
                    };
                }
            }
            return 0;
        }
    }

    @Test
    void eightAlikeAddersHaveOneExecution() {
        String[] names = {"t0", "t1", "t2", "t3", "t4", "t5", "t6", "t7"};
        Result result = Checker.of(Scripted.class)
                .arguments("a0", "a0", "a0", "a0", "a0", "a0", "a0", "a0")
                .alike(names)
                .verify();
        assertEquals(1, result.executions());
        assertTrue(result.bounds().endsWith("; " + String.join(", ", names) + " alike"), result.bounds());
    }

    @Test
    void threadsThatStartedInDifferentStatesAreNotSwapped() {
        Checker checker = Checker.of(Scripted.class).arguments("r1r0", "!s0", "r1r0", "s1");
        Set<String> all = checker.verify().outcomes();
        assertEquals(all, checker.alike("t0", "t2").verify().outcomes());
    }

    @Test
    void sameOutcomesAndSameHangsWithFewerExecutions() {
        Random random = new Random(SEED);
        long whole = 0;
        long reduced = 0;
        for (int i = 0; i < PROGRAMS; i++) {
            String twin = script(random, 1 + random.nextInt(2));
            String[] scripts = {twin, twin, random.nextBoolean() ? twin : script(random, 1), script(random, 1)};
            Checker checker = Checker.of(Scripted.class).arguments(scripts).saveIn(directory);
            Result all = checker.explore();
            Result some =
                    (scripts[2].equals(twin) ? checker.alike("t0", "t1", "t2") : checker.alike("t0", "t1")).explore();
            String which = "seed " + SEED + ": " + Arrays.toString(scripts);
            assertEquals(all.verdict(), some.verdict(), which);
            if (all.verdict() == Verdict.COMPLETE) {
                assertEquals(all.outcomes(), some.outcomes(), which);
                whole += all.executions();
                reduced += some.executions();
            }
        }
        assertTrue(reduced > 0 && reduced < whole * 3 / 4, reduced + " of " + whole);
    }

    @Test
    void oneThreadIsNotAlike() {
        assertThrows(
                IllegalArgumentException.class, () -> Checker.of(Scripted.class).alike("t0", "t0"));
    }

    private static String script(Random random, int length) {
        StringBuilder script = new StringBuilder();
        for (int i = 0; i < length; i++) {
            script.append(OPERATIONS.charAt(random.nextInt(OPERATIONS.length())))
                    .append(random.nextInt(3) / 2);
        }
        return script.toString();
    }
}
