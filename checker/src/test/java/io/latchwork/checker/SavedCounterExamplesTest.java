package io.latchwork.checker;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.net.URISyntaxException;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Counter-examples that were saved in each format still replay to the same failure. */
class SavedCounterExamplesTest {
    private static URLClassLoader classes;

    @BeforeAll
    static void compile(@TempDir Path directory) throws IOException, URISyntaxException {
        classes = Javac.compile(directory, Map.of("Saved", Files.readString(resource(1, "Saved.java"))));
    }

    @AfterAll
    static void close() throws IOException {
        classes.close();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Race           | DATA_RACE | data race on Race.letter
            RaceInAMap     | DATA_RACE | data race on HashMap.table
            StaleReads     | EXCEPTION | main threw java.lang.AssertionError: neither saw the other
            AllowedRace    | EXCEPTION | main threw java.lang.AssertionError: an increment was lost
            Bounded        | EXCEPTION | main threw java.lang.AssertionError: the first thread came last
            SpuriousWakeUp | EXCEPTION | main threw java.lang.AssertionError: woken too soon
            Timeout        | EXCEPTION | main threw java.lang.AssertionError: timed out
            ClockJump      | EXCEPTION | main threw java.lang.AssertionError: held up for a second
            LockOrder      | DEADLOCK  | deadlock: Thread-0, Thread-1 can never go on
            LostSignal     | DEADLOCK  | deadlock: Thread-0 can never go on
            LostWakeUp     | DEADLOCK  | deadlock: Thread-0 can never go on
            Spin           | LIVELOCK  | livelock: Thread-0, Thread-1 can never go on
            """)
    void replaysToTheSameFailure(String name, CounterExample.Kind kind, String summary) throws URISyntaxException {
        Result result = Checker.replay(resource(1, name + ".replay"), classes);
        assertEquals(Verdict.FAILED, result.verdict(), result::toString);
        CounterExample failure = result.counterExample().orElseThrow();
        assertEquals(kind, failure.kind(), result::toString);
        assertEquals(summary, failure.summary());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        Race        | data race on Race.letter            | 1 clock jump
        StaleReads  | neither saw the other               | sampled with seed 1
        AllowedRace | an increment was lost               | races tolerated
        LockOrder   | deadlock: Thread-0, Thread-1        | late timeouts
        ClockJump   | held up for a second                | 1 clock jump
        Spin        | livelock: Thread-0, Thread-1        | 1 clock jump
        """)
    void theSecondFormatKeepsItsOptionsToo(String name, String summary, String option) throws URISyntaxException {
        Result result = Checker.replay(resource(2, name + ".replay"), classes);
        assertEquals(Verdict.FAILED, result.verdict(), result::toString);
        assertTrue(result.reason().contains(summary) && result.bounds().contains(option), result::toString);
    }

    private static Path resource(int format, String name) throws URISyntaxException {
        return Path.of(SavedCounterExamplesTest.class
                .getResource("/format-" + format + "/" + name)
                .toURI());
    }
}
