package io.latchwork.checker;

import static io.latchwork.checker.Threads.together;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Scenarios with no class of their own, and what a test does with the counter-example of its last run. */
class LambdaTest {
    private static final String SAVED = "an earlier run saved";
    private static int runs;

    private enum Style {
        ATOMIC,
        CARELESS
    }

    private static class Stateless {
        Checker checker() {
            return Checker.of(() -> increments(style()));
        }

        Style style() {
            return Style.ATOMIC;
        }
    }

    private static class Overriding extends Stateless {
        @Override
        Style style() {
            return Style.CARELESS;
        }
    }

    private static class Stateful extends Stateless {
        Style chosen = Style.ATOMIC;

        @Override
        Style style() {
            return chosen;
        }
    }

    private static int increments(Style style) {
        AtomicInteger count = new AtomicInteger();
        Threads.Body body = style == Style.ATOMIC ? count::incrementAndGet : () -> count.set(count.get() + 1);
        together(body, body);
        return count.get();
    }

    private static void countRuns() {
        assertEquals(1, ++runs);
        increments(Style.CARELESS);
    }

    @Test
    void eachExecutionOfAMethodReferenceHasNewStaticFields() {
        assertEquals(4, Checker.verify(LambdaTest::countRuns).executions());
        assertEquals(0, runs);
    }

    @Test
    void capturedValuesReachEachExecutionAndItsReplay(@TempDir Path directory) {
        for (Style style : Style.values()) {
            long wide = style.name().length();
            char letter = style.name().charAt(0);
            Integer boxed = style.name().indexOf('E');
            String text = " a+" + letter + "\n";
            Result result = Checker.of(() -> {
                        assertEquals(2, increments(style), wide + "" + letter + boxed + text.length() + TimeUnit.DAYS);
                    })
                    .saveIn(directory)
                    .explore();
            assertEquals(style == Style.ATOMIC, result.verdict().passed(), result::toString);
            if (style == Style.CARELESS) {
                assertTrue(result.reason().contains("8C35DAYS"), result.reason());
                assertEquals(
                        result.counterExample(),
                        Checker.replay(result.replayFile().orElseThrow()).counterExample());
            }
        }
    }

    @Test
    void thisIsMadeAgainIfItHasNoFields() {
        assertEquals(Set.of("2"), new Stateless().checker().verify().outcomes());
        assertEquals(Set.of("1", "2"), new Overriding().checker().verify().outcomes());
    }

    @Test
    void whatWouldOutlastAnExecutionIsRefused() {
        AtomicInteger outside = new AtomicInteger();
        assertRefused("captures a java.util.concurrent.atomic.AtomicInteger", () -> Checker.of(() -> outside.set(1)));
        assertRefused("with the field value", () -> Checker.of(outside::incrementAndGet));
        assertRefused("with the field chosen", () -> new Stateful().checker());
        assertRefused("part of the JDK", () -> Checker.verify(System::gc));
    }

    @Test
    void aBodyThatThrowsFailsAtOnceAlthoughAnotherWaitsForIt(@TempDir Path directory) {
        Result result = Checker.of(() -> together(new CountDownLatch(1)::await, () -> {
                    throw new IOException("checked");
                }))
                .saveIn(directory)
                .explore();
        assertEquals("Thread-1 threw java.io.IOException: checked", result.reason());
        assertFalse(result.toString().contains("Threads.java"), result::toString);
    }

    @Test
    void outsideTheCheckerTogetherThrowsWhatABodyThrew() {
        IOException failure = new IOException();
        assertSame(
                failure,
                assertThrows(
                        IOException.class,
                        () -> together(() -> {}, () -> {
                            Thread.currentThread().setUncaughtExceptionHandler((thread, quiet) -> {});
                            throw failure;
                        })));
    }

    @Test
    void aSavedCounterExampleIsTriedFirstButNeverStandsInForTheSearch(@TempDir Path directory) throws IOException {
        String lost = """
                public class Lost implements java.util.concurrent.Callable<Object> {
                    volatile int count;
                    void add() { count++; }
                    public Object call() throws Exception {
                        Thread other = new Thread(this::add);
                        other.start();
                        add();
                        other.join();
                        assert count == 2;
                        return count;
                    }
                }
                """;
        try (URLClassLoader classes = Javac.compile(directory, Map.of("Lost", lost))) {
            Checker checker = Checker.of(classes, "Lost").saveIn(directory);
            assertFalse(failureOf(checker).contains(SAVED));
            assertTrue(failureOf(checker).contains(SAVED));

            // It needs a preemption, so it is no counter-example within this bound.
            Checker.of(classes, "Lost").saveIn(directory).preemptions(0).verify();

            Files.writeString(checker.explore().replayFile().orElseThrow(), "damaged");
            assertFalse(failureOf(checker).contains(SAVED));

            // The saved schedule now passes, and another fails.
            Javac.compile(directory, Map.of("Lost", lost.replace("== 2", "== 1")))
                    .close();
            assertFalse(failureOf(checker).contains(SAVED));

            Javac.compile(directory, Map.of("Lost", lost.replace("void add", "synchronized void add")))
                    .close();
            assertEquals(Verdict.COMPLETE, checker.verify().verdict());
        }
    }

    private static String failureOf(Checker checker) {
        return assertThrows(AssertionError.class, checker::verify).getMessage();
    }

    private static void assertRefused(String says, Runnable attempt) {
        String message =
                assertThrows(IllegalArgumentException.class, attempt::run).getMessage();
        assertTrue(message.contains(says), message);
    }
}
