package io.latchwork.cli.review;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.latchwork.cli.run.Result;
import io.latchwork.kit.Verdict;
import java.util.List;
import org.junit.jupiter.api.Test;

class ConformanceTest {
    private static final Result AGREES = result("followsItsModel", Verdict.BOUNDED, "507 replayed");

    private static Result result(String name, Verdict verdict, String bounds) {
        return new Result("lwlock", "model", name, verdict, bounds, 1, null, null, null);
    }

    @Test
    void aFailureOfAnotherKindLeavesTheVerdictAlone() {
        Result race = result("twoThreads", Verdict.FAILED, "data race");
        assertEquals(
                "lwlock: BOUNDED: 507 replayed",
                Conformance.of("lwlock", List.of(race, AGREES)).toString());
    }

    @Test
    void aPartingInAnyCheckCounts() {
        Result parts = result("fourThreads", Verdict.FAILED, "the code parts from LWLock.protocol");
        assertEquals(
                Verdict.FAILED, Conformance.of("lwlock", List.of(AGREES, parts)).verdict());
    }

    @Test
    void anotherKeysPassIsNoPass() {
        assertEquals(
                Verdict.INCOMPLETE, Conformance.of("procarray", List.of(AGREES)).verdict());
    }
}
