package io.latchwork.cli.explore;

import static io.latchwork.checker.Threads.together;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.checker.Checker;
import io.latchwork.checker.ModelCheck;
import io.latchwork.checker.Verdict;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.io.TempDir;

/** The checker's annotation. It is tested here since this module has JUnit's launcher. */
class ModelCheckTest {
    @TempDir
    Path directory;

    abstract static class Base {
        static String log = "";
        volatile int count;

        @BeforeAll
        static void first() {
            log += "all ";
        }

        @BeforeEach
        void inherited() {
            log += "inherited ";
        }

        @SuppressWarnings("NonAtomicVolatileUpdate")
        void increment() {
            count++;
        }
    }

    static class Lifecycle extends Base {
        @AfterEach
        void nothingIsLost() {
            assertEquals(2, count, log);
        }

        @Nested
        class Inner {
            @BeforeEach
            void inner() {
                log += "inner";
            }

            @ModelCheck
            void loses() {
                together(() -> increment(), () -> increment());
            }

            @ModelCheck(preemptions = 0)
            void bounded() {
                loses();
            }
        }
    }

    static class Options {
        private int racy;

        @ModelCheck
        void races() {
            together(() -> racy = 1, () -> racy = 2);
        }

        @ModelCheck(allowRaces = "racy")
        void allows() {
            races();
        }

        @ModelCheck(tolerateRaces = true, sample = 5, seed = 7)
        void tolerates() {
            races();
        }

        @ModelCheck
        void timesOut() {
            CountDownLatch done = new CountDownLatch(1);
            together(done::countDown, () -> assertTrue(done.await(1, TimeUnit.MINUTES)));
        }

        @ModelCheck(lateTimeouts = true)
        void waits() {
            timesOut();
        }

        @ModelCheck
        void takesAParameter(TestInfo unused) {}
    }

    @Test
    void eachExecutionRunsTheMethodsAroundTheTestAndTheNextRunBeginsWithTheFailure() {
        Map<String, String> first = JUnitRun.of(Lifecycle.class, directory);
        assertSays(first, "loses", "FAILED: main threw org.opentest4j.AssertionFailedError: all inherited inner ==>");
        assertSays(first, "loses", "write count = 1");
        assertSays(first, "bounded", "is BOUNDED");
        assertSays(JUnitRun.of(Lifecycle.class, directory), "loses", "on the schedule that an earlier run saved");

        Path saved = directory.toFile().listFiles()[0].toPath();
        assertEquals(Verdict.FAILED, Checker.replay(saved).verdict());
    }

    @Test
    void eachOptionReachesTheChecker() {
        Map<String, String> said = JUnitRun.of(Options.class, directory);
        assertSays(said, "races", "FAILED: data race on Options.racy");
        assertSays(said, "allows", "is COMPLETE");
        assertSays(said, "tolerates", "is SAMPLED");
        assertSays(said, "tolerates", "seed 7");
        assertSays(said, "timesOut", "is FAILED");
        assertSays(said, "waits", "is COMPLETE");
        assertTrue(said.get("takesAParameter(TestInfo)").contains("cannot supply its parameters"), said::toString);
    }

    private static void assertSays(Map<String, String> said, String test, String text) {
        assertTrue(said.get(test + "()").contains(text), said::toString);
    }
}
