package io.latchwork.internal;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.latchwork.testing.OtherJvm;
import java.io.IOException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Measures on a real stack what the injected faults take for granted. */
class HeadroomTest {
    @ParameterizedTest
    @ValueSource(strings = {"-Xint", "-XX:TieredStopAtLevel=1", "-XX:-TieredCompilation"})
    void eachCheckLeavesRoomForSixteenMoreInterpretedFrames(String compiler) throws IOException {
        assertEquals(
                "ok",
                OtherJvm.output(
                        Dive.class,
                        compiler,
                        "-Xbatch",
                        "-Xss256k",
                        "-XX:CompileCommand=quiet",
                        "-XX:CompileCommand=exclude,*Dive::interpreted*"));
    }

    static final class Dive {
        private static int frames;

        public static void main(String[] arguments) {
            Runnable[] checks = {
                Headroom::forWaking, Headroom::forLock, Headroom::forOperation, Headroom::forTransaction
            };
            StringBuilder problems = new StringBuilder();
            for (int pages = 1; pages <= checks.length; pages++) {
                for (int i = 0; i < 30_000; i++) {
                    checks[pages - 1].run();
                }
                interpretedDive(checks[pages - 1]);
                if (frames < 16 * pages) {
                    problems.append(pages + " pages left room for " + frames + " frames. ");
                }
            }
            System.out.println(problems.isEmpty() ? "ok" : problems);
        }

        /** Counts the frames that fit below the deepest place where the check passes. */
        @SuppressWarnings("InfiniteRecursion")
        private static void interpretedDive(Runnable check) {
            try {
                interpretedDive(check);
            } catch (StackOverflowError tooDeep) {
                check.run();
                frames = 0;
                try {
                    interpretedCount(0, 0, 0, 0, 0, 0, 0, 0);
                } catch (StackOverflowError counted) {
                    return;
                }
            }
        }

        /** Has a frame of over 200 bytes, like the library's largest. */
        private static void interpretedCount(long a, long b, long c, long d, long e, long f, long g, long h) {
            if (++frames < Integer.MAX_VALUE) {
                interpretedCount(b, c, d, e, f, g, h, a);
            }
        }
    }
}
