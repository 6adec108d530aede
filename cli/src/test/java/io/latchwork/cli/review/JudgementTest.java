package io.latchwork.cli.review;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.latchwork.cli.Harness;
import io.latchwork.cli.run.Job;
import io.latchwork.cli.run.Result;
import io.latchwork.kit.Measurement;
import io.latchwork.kit.Verdict;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JudgementTest {
    @ParameterizedTest
    @CsvSource({
        "0.80, 0.90, 0.95, 1.05, SLOWER",
        "1.10, 1.20, 0.95, 1.05, FASTER",
        "0.80, 1.01, 0.99, 1.01, INCONCLUSIVE",
        // The control is as far off, or shows a difference where there is none.
        "0.80, 0.90, 0.85, 1.15, INCONCLUSIVE",
        "0.80, 0.90, 1.01, 1.05, INCONCLUSIVE",
        // Too small to tell from a move in memory.
        "0.985, 0.99, 0.999, 1.001, INCONCLUSIVE"
    })
    void noiseIsNoRegression(double low, double high, double controlLow, double controlHigh, Speed.Result result) {
        List<Measurement> pair = List.of(
                new Measurement("lwlock", "case", "base", (low + high) / 2, low, high, null),
                new Measurement("lwlock", "case", "control", 1, controlLow, controlHigh, null));
        assertEquals(result, Speed.fromPairs(pair).get(0).result());
    }

    @Test
    void aCheckThatCannotRunOnTheBaseSaysNothingOfIt() {
        Result result = new Result(
                "lwlock", "model", "a", Verdict.FAILED, "t1 threw java.lang.NoSuchMethodError: b", 0, null, null, null);
        Job job = new Job(Harness.MODEL, "lwlock", List.of("a"), false, 1);
        assertEquals(Failure.Origin.UNKNOWN, Failure.of(job, List.of(result)).origin());
    }

    @ParameterizedTest
    @CsvSource({"COMPLETE, NEW", "SAMPLED, NEW", "FAILED, OLD", "INCOMPLETE, UNKNOWN", ", UNKNOWN"})
    void aFailureIsNewOnlyIfTheBasePassed(Verdict onBase, Failure.Origin origin) {
        List<Result> results = onBase == null
                ? List.of()
                : List.of(new Result("lwlock", "model", "a", onBase, "bounds", 0, null, null, null));
        assertEquals(
                origin,
                Failure.of(new Job(Harness.MODEL, "lwlock", List.of("a"), false, 1), results)
                        .origin());
    }
}
