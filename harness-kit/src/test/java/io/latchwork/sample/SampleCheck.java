package io.latchwork.sample;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.abort;

import io.latchwork.kit.Checked;
import io.latchwork.kit.IncompleteCheck;
import io.latchwork.kit.Verdict;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** One check for each way of ending, for {@code JUnitHarnessTest} to run. */
class SampleCheck {
    @Test
    void passes() {
        Checked.within(Verdict.BOUNDED, "two preemptions");
    }

    @Test
    void failsAfterItsClaim() {
        Checked.within(Verdict.COMPLETE, "everything");
        assertEquals(1, 2, "lost update");
    }

    @Test
    @Tag("deep")
    void takesLong() {
        Checked.within(Verdict.COMPLETE, "everything");
    }

    @Test
    void claimsNothing() {}

    @Test
    void crashes() {
        throw new IncompleteCheck("the tool crashed", null);
    }

    @Test
    void aborts() {
        abort("no");
    }

    @Test
    @EnabledIfSystemProperty(named = "never.set", matches = "yes")
    void isSkipped() {}
}
