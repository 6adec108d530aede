package io.latchwork.checker.crashes;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.latchwork.checker.Checker;
import io.latchwork.checker.Result;
import io.latchwork.checker.Verdict;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** For random programs, the checker recovers from just the states that {@link NaiveDisk} finds. */
class CrashStatesTest {
    private static final int PROGRAMS = Integer.getInteger("programs", 54);

    /** Before the program has printed that it is ready, each of a, b and d is there or not. */
    private static final int STATES_OF_THE_SETUP = 8;

    private static final int[] OFFSETS = {0, 3, 510, 512, 600, 1030};

    @TempDir
    Path directory;

    @Test
    void theStatesAreThoseOfTheOracle() {
        for (int seed = 0; seed < PROGRAMS; seed++) {
            Random random = new Random(seed * 7919L);
            int threadCount = 1 + seed % 3;
            List<List<String>> threads = new ArrayList<>();
            for (int thread = 0; thread < threadCount; thread++) {
                threads.add(new ArrayList<>());
                for (int i = 0; i < 6 / threadCount; i++) {
                    threads.get(thread).add(operation(random, seed / 3 % 3, (char) ('p' + thread * 3 + i)));
                }
            }
            compare(threads);
        }
    }

    @Test
    void theOrderOfTheOutputAgreesWithWhatASyncHasSeen() {
        compare(List.of(List.of("write:a:0:3:p", "print:w"), List.of("print:b", "sync:a", "print:e")));
    }

    @Test
    void aFileThatIsCutShortAndWrittenAgainCanHoldZeros() {
        compare(List.of(List.of("write:a:0:600:p", "sync:a", "length:a:0", "write:a:0:3:q")));
    }

    private void compare(List<List<String>> threads) {
        String script = threads.stream().map(each -> String.join(" ", each)).collect(Collectors.joining(" | "));
        Set<String> expected = NaiveDisk.statesOf(threads);
        Result result = Checker.of(DiskProgram.class)
                .arguments(script, "\n" + String.join("\n", expected) + "\n")
                .crashes()
                .saveIn(directory)
                .explore();
        assertEquals(Verdict.COMPLETE, result.verdict(), () -> script + ": " + result.reason());
        assertEquals(expected.size() + STATES_OF_THE_SETUP, result.crashStates(), script);
    }

    /** The theme is files, names or both. */
    private static String operation(Random random, int theme, char letter) {
        String file = random.nextInt(4) == 0 ? "b" : "a";
        int first = random.nextInt(OFFSETS.length - 1);
        int from = OFFSETS[first];
        int to = OFFSETS[Math.min(first + 1 + random.nextInt(3), OFFSETS.length - 1)];
        int name = random.nextInt(DiskProgram.NAMES.size());
        String one = DiskProgram.NAMES.get(name);
        String other = DiskProgram.NAMES.get((name + 1 + random.nextInt(3)) % DiskProgram.NAMES.size());
        return switch (theme == 0 ? random.nextInt(6) : theme == 1 ? 5 + random.nextInt(6) : random.nextInt(11)) {
            case 0, 1, 2 -> "write:" + file + ":" + from + ":" + to + ":" + letter;
            case 3 -> "length:" + file + ":" + from;
            case 4 -> "sync:" + file;
            case 5 -> "print:" + letter;
            case 6 -> "create:" + one;
            case 7 -> "delete:" + one;
            case 8, 9 -> "rename:" + one + ":" + other;
            default -> "sync-names:" + (random.nextBoolean() ? "d" : ".");
        };
    }
}
