package io.latchwork.checker.linearizable;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.checker.Checker;
import io.latchwork.checker.Linearizability;
import io.latchwork.checker.Result;
import io.latchwork.checker.Verdict;
import java.lang.invoke.VarHandle;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicIntegerArray;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * Compares the verdicts on random classes with those of an ordinary scenario, whose threads really do tell each other
 * which calls have returned, and which then tries every order of the calls. It shares no code with this package.
 */
@Timeout(600)
class OracleTest {
    private static final int CLASSES = Integer.getInteger("latchwork.classes", 16);
    private static final int OPERATIONS = 2;

    @TempDir
    Path directory;

    private boolean sawAForcedOrder;

    /**
     * Each argument is the code of one operation, with three letters for each instruction: what it does, to which of two
     * variables, and in which mode.
     */
    public static final class Machine {
        private final AtomicIntegerArray memory = new AtomicIntegerArray(2);
        private final ThreadLocal<int[]> caches = ThreadLocal.withInitial(() -> new int[] {-1, -1});
        private final char[][] code = new char[OPERATIONS][];

        public Machine(String... operations) {
            for (int index = 0; index < OPERATIONS; index++) {
                code[index] = operations[index].toCharArray();
            }
        }

        public int run(int operation) {
            char[] own = code[operation - 1];
            int result = 0;
            for (int at = 0; at < own.length; at += 3) {
                result = 10 * result + execute(own[at], own[at + 1] - 'x', own[at + 2], operation);
            }
            return result;
        }

        /** A cached read gives what the thread itself last saw there, which only the order of the calls can show up. */
        private int execute(char action, int variable, char mode, int value) {
            int[] cache = caches.get();
            if (action == 'c' && cache[variable] >= 0) {
                return cache[variable];
            }
            int result = access(action == 'c' ? 'r' : action, variable, mode, value);
            if (action != 'f') {
                cache[variable] = action == 'w' ? value : action == 'u' ? result + 1 : result;
            }
            return result;
        }

        private int access(char action, int variable, char mode, int value) {
            if (action == 'r') {
                return mode == 'v'
                        ? memory.get(variable)
                        : mode == 'a' ? memory.getAcquire(variable) : memory.getOpaque(variable);
            }
            if (action == 'u') {
                return memory.getAndIncrement(variable);
            }
            if (action == 'f') {
                VarHandle.fullFence();
            } else if (mode == 'v') {
                memory.set(variable, value);
            } else if (mode == 'a') {
                memory.setRelease(variable, value);
            } else {
                memory.setOpaque(variable, value);
            }
            return 0;
        }
    }

    /** After the machine's code, each argument has one thread's calls, a digit each. */
    public static final class NaiveClient implements Callable<String> {
        private final String[] arguments;
        private final Machine machine;
        private final int[] operations = new int[4];
        private final int[] results = new int[4];
        private final int[] knownToHaveReturned = new int[4];
        private final AtomicIntegerArray returned = new AtomicIntegerArray(4);
        private int calls;

        public NaiveClient(String... arguments) {
            this.arguments = arguments;
            machine = new Machine(arguments);
        }

        @Override
        public String call() throws InterruptedException {
            Thread[] threads = new Thread[arguments.length - OPERATIONS];
            for (int thread = 0; thread < threads.length; thread++) {
                int first = calls;
                for (char digit : arguments[OPERATIONS + thread].toCharArray()) {
                    operations[calls++] = digit - '0';
                }
                int end = calls;
                threads[thread] = new Thread(() -> makeCalls(first, end));
            }
            for (Thread thread : threads) {
                thread.start();
            }
            for (Thread thread : threads) {
                thread.join();
            }
            if (!someOrderExplains(new int[calls], 0, 0)) {
                throw new AssertionError("no order");
            }
            return "";
        }

        private void makeCalls(int first, int end) {
            for (int call = first; call < end; call++) {
                for (int other = 0; other < calls; other++) {
                    boolean own = other >= first && other < end;
                    if (own ? other < call : returned.getAcquire(other) == 1) {
                        knownToHaveReturned[call] |= 1 << other;
                    }
                }
                results[call] = machine.run(operations[call]);
                returned.setRelease(call, 1);
            }
        }

        private boolean someOrderExplains(int[] order, int length, int placed) {
            if (length == calls) {
                return givesTheResults(order);
            }
            for (int call = 0; call < calls; call++) {
                order[length] = call;
                if ((placed & (1 << call)) == 0
                        && (knownToHaveReturned[call] & ~placed) == 0
                        && someOrderExplains(order, length + 1, placed | (1 << call))) {
                    return true;
                }
            }
            return false;
        }

        private boolean givesTheResults(int[] order) {
            Machine alone = new Machine(arguments);
            for (int call : order) {
                if (alone.run(operations[call]) != results[call]) {
                    return false;
                }
            }
            return true;
        }
    }

    @Test
    void bothFindTheSameSmallestFailure() {
        TreeSet<Integer> sizes = new TreeSet<>();
        for (int seed = 0; seed < CLASSES; seed++) {
            Random random = new Random(seed * 0x9E3779B97F4A7C15L);
            sizes.add(compare(operation(random), operation(random)));
        }
        assertTrue(sizes.containsAll(List.of(0, 2, 3)), "the classes are too much alike: " + sizes);
        assertTrue(sawAForcedOrder, "no failure depended on which call came first");
    }

    /** Returns the number of calls in the smallest failure, or 0. */
    private int compare(String first, String second) {
        Result result = Linearizability.of(Machine.class)
                .calls(3)
                .checker()
                .arguments(first, second)
                .saveIn(directory)
                .explore();
        sawAForcedOrder |= result.toString().contains("returned before");
        long calls = result.counterExample().stream()
                .flatMap(story -> story.steps().stream())
                .filter(step -> step.action().equals("invoke"))
                .count();
        int expected = fails(first, second, "1 1", "1 2", "2 2")
                ? 2
                : fails(first, second, "11 1", "11 2", "12 1", "12 2", "21 1", "21 2", "22 1", "22 2")
                                || fails(first, second, "1 1 1", "1 1 2", "1 2 2", "2 2 2")
                        ? 3
                        : 0;
        assertEquals(expected == 0 ? Verdict.BOUNDED : Verdict.FAILED, result.verdict(), result::toString);
        assertEquals(expected, calls, result::toString);
        return expected;
    }

    private boolean fails(String first, String second, String... scenarios) {
        for (String scenario : scenarios) {
            List<String> arguments = new ArrayList<>(List.of(first, second));
            arguments.addAll(List.of(scenario.split(" ", -1)));
            Result result = Checker.of(NaiveClient.class)
                    .arguments(arguments.toArray(String[]::new))
                    .saveIn(directory)
                    .explore();
            if (result.verdict() != Verdict.COMPLETE) {
                assertTrue(result.reason().endsWith("no order"), result::toString);
                return true;
            }
        }
        return false;
    }

    private static String operation(Random random) {
        StringBuilder code = new StringBuilder();
        for (int left = 1 + random.nextInt(3); left > 0; left--) {
            code.append("rccwwwuf".charAt(random.nextInt(8)))
                    .append("xy".charAt(random.nextInt(2)))
                    .append("oav".charAt(random.nextInt(3)));
        }
        return code.toString();
    }
}
