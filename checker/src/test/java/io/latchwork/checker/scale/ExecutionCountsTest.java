package io.latchwork.checker.scale;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.checker.Checker;
import io.latchwork.checker.Result;
import io.latchwork.checker.Verdict;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * The search runs each execution once. The counts are those of GenMC 0.11 for the same programs in C, under RC11 and
 * with no symmetry reduction. {@code ./latchwork bench --checker} times these programs.
 */
class ExecutionCountsTest {
    @ParameterizedTest
    @CsvSource({
        "Readers, 13, 8192",
        "Casrot, 9, 8597",
        "Casw, 5, 32880",
        "Lastzero, 10, 3328",
        "Fib, 4, 34205",
        "Indexer, 15, 4096",
        "ChaseLev, 1, 65",
        "ChaseLev, 2, 3639",
        "Mcs, 4, 1080",
        "MsQueue, 3, 1368"
    })
    void asManyAsGenMc(String program, String size, long executions) {
        assertEquals(executions, explore(program, size).executions());
    }

    @ParameterizedTest
    @CsvSource({
        "Ainc, 8, 40320",
        "Casrot, 10, 38486",
        "Casw, 6, 1270080",
        "Lastzero, 15, 147456",
        "Fib, 5, 525630",
        "ChaseLev, 3, 306706",
        "Ttas, 5, 14400"
    })
    @EnabledIfSystemProperty(named = "latchwork.deep", matches = "true")
    @Timeout(value = 10, unit = TimeUnit.MINUTES)
    void asManyAsGenMcAtLargerSizes(String program, String size, long executions) {
        assertEquals(executions, explore(program, size).executions());
    }

    @Test
    void waitingForATicketCostsFewerRunsThanThereAreExecutions() {
        Result result = explore("Ticket", "7");
        assertEquals(5040, result.executions());
        assertTrue(result.abandonedExecutions() < result.executions(), result.abandonedExecutions() + " abandoned");
    }

    private static Result explore(String program, String size) {
        Result result = Checker.of(Scale.class.getClassLoader(), Scale.class.getPackageName() + "." + program)
                .arguments(size)
                .budget(Duration.ofMinutes(9))
                .explore();
        assertEquals(Verdict.COMPLETE, result.verdict(), result::toString);
        return result;
    }
}
