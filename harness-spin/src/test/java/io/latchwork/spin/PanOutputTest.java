package io.latchwork.spin;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PanOutputTest {
    private static final String CLEAN = """
            Full statespace search for:
            State-vector 64 byte, depth reached 9999, errors: 0
            2.0905682e+07 states, stored
            """;

    @Test
    void aFullSearchPasses() {
        PanOutput output = new PanOutput(CLEAN);
        assertEquals(Optional.empty(), output.violation().or(output::shortfall));
        assertEquals(20_905_682, output.states());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "error: max search depth too small",
                "pan: out of memory",
                "pan: reached -DMEMLIM bound",
                "Warning: Search not completed"
            })
    void noErrorsAfterAPartialSearchIsNoPass(String warning) {
        assertTrue(new PanOutput(warning + "\n" + CLEAN).shortfall().isPresent());
    }

    @Test
    void silenceAndAModelThatNeverMovesAreNoPass() {
        assertTrue(new PanOutput("").shortfall().isPresent());
        assertTrue(
                new PanOutput(CLEAN.replace("2.0905682e+07", "1")).shortfall().isPresent());
    }

    @Test
    void aViolationIsNamed() {
        assertEquals(
                Optional.of("assertion violated Exclusion"),
                new PanOutput("pan:1: assertion violated Exclusion (at depth 12)\n").violation());
    }
}
