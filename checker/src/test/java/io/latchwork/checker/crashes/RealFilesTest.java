package io.latchwork.checker.crashes;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import io.latchwork.checker.Checker;
import io.latchwork.checker.Result;
import io.latchwork.checker.Verdict;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** While the power is on, the simulated disk answers as the real one does. */
@EnabledOnOs(OS.LINUX)
class RealFilesTest {
    private static final int PROGRAMS = Integer.getInteger("programs", 12);

    @Test
    void randomCallsHaveTheSameResults(@TempDir Path directory) throws Exception {
        for (int seed = 0; seed < PROGRAMS; seed++) {
            List<String> real = new FileUser(directory.resolve("real" + seed).toString(), "" + seed)
                    .call()
                    .lines()
                    .toList();
            Result result = Checker.of(Once.class)
                    .arguments("simulated", "" + seed, String.join("\n", real) + "\n")
                    .crashes()
                    .saveIn(directory)
                    .explore();
            assertEquals(Verdict.COMPLETE, result.verdict(), "seed " + seed + ": " + result);
            assertEquals(1, result.crashStates());
            assertFalse(Files.exists(Path.of("simulated")));
        }
    }

    /** Makes the calls in its one recovery, where the power does not fail. */
    public static final class Once implements Callable<String> {
        private final String[] arguments;

        public Once(String... arguments) {
            this.arguments = arguments;
        }

        @Override
        public String call() {
            return "";
        }

        public void recover(String printed) throws Exception {
            String[] simulated = new FileUser(arguments).call().split("\n", -1);
            String[] real = arguments[2].split("\n", -1);
            for (int i = 0; i < real.length; i++) {
                if (!real[i].equals(simulated[i])) {
                    throw new AssertionError("call " + i + " is " + simulated[i] + ", and really " + real[i]);
                }
            }
        }
    }
}
