package io.latchwork.checker.crashes;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import io.latchwork.checker.Checker;
import io.latchwork.checker.Result;
import io.latchwork.checker.Verdict;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** While the power is on, the simulated disk answers as the real one does. */
@EnabledOnOs(OS.LINUX)
class RealFilesTest {
    static IntStream seeds() {
        return IntStream.range(0, Integer.getInteger("programs", 8));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void randomCallsHaveTheSameResults(int seed, @TempDir Path directory) throws Exception {
        String real = new FileUser(directory.resolve("real").toString(), "" + seed).call();
        Result result = Checker.of(Once.class)
                .arguments("simulated", "" + seed, real)
                .crashes()
                .saveIn(directory)
                .explore();
        assertEquals(Verdict.COMPLETE, result.verdict(), result::reason);
        assertEquals(1, result.crashStates());
        assertFalse(Files.exists(Path.of("simulated")));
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
