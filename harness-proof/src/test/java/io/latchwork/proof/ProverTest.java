package io.latchwork.proof;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.kit.Settings;
import io.latchwork.kit.Verdict;
import io.latchwork.protocol.Protocol;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(120)
class ProverTest {
    private static final String LOCK = """
            covers "a lock"
            places idle, holding
            shared holder: thread
            may lock [L1] from idle when holder == nobody { holder := me; at := holding }
            step unlock from holding { holder := nobody; at := idle }
            invariant Exclusion: all t, u: at[t] == holding and at[u] == holding implies t == u
            lemma owned: all t: at[t] == holding implies holder == t
            """;

    private static Prover.Outcome prove(String text) {
        return Prover.prove(Protocol.parse("test", text), Prover.USUAL_EFFORT);
    }

    private static void assertFails(String summary, Prover.Outcome outcome) {
        assertEquals(Verdict.FAILED + ": " + summary, outcome.verdict() + ": " + outcome.summary());
    }

    @Test
    void aProofSaysWhatItCovers() {
        Prover.Outcome outcome = prove(LOCK);
        assertEquals(Verdict.COMPLETE, outcome.verdict());
        assertEquals(
                "any number of threads and calls; a lock; assumes sequential consistency;"
                        + " proves Exclusion and NoDeadlock in 7 obligations",
                outcome.summary());
    }

    @Test
    void aFailureShowsTheStepAndASmallStateOnEachSide() {
        Prover.Outcome outcome = prove(LOCK.replace(" when holder == nobody", ""));
        assertFails("step lock (L1) breaks Exclusion", outcome);
        String state = "  shared: holder = t\\d\n  t1: at = \\w+\n  t2: at = \\w+";
        assertTrue(
                outcome.detail().matches("Before:\n" + state + "\nAfter t\\d takes lock \\(L1\\):\n" + state),
                outcome.detail());
        assertTrue(outcome.detail().endsWith("t1: at = holding\n  t2: at = holding"), outcome.detail());
    }

    @Test
    void aBugThatNeedsMoreThreadsThanAnySearchHasIsFound() {
        Prover.Outcome outcome = prove("""
                covers "a room for five"
                places idle, inside
                may enter from idle { at := inside }
                step leave from inside { at := idle }
                def apart(a, b, c) = a != b and b != c and a != c and at[a] == inside and at[b] == inside and at[c] == inside
                invariant AtMostFive: not some a, b, c, d, e, f: apart(a, b, c) and apart(d, e, f)
                    and not a in (d, e, f) and not b in (d, e, f) and not c in (d, e, f)
                """);
        assertFails("step enter breaks AtMostFive", outcome);
    }

    @Test
    void theInitialStateIsACaseToo() {
        assertFails("the initial state breaks taken", prove(LOCK + "lemma taken: holder != nobody"));
    }

    @Test
    void aFalseAssumptionProvesNothing() {
        assertFails("the proof is empty: there is no initial state", prove(LOCK + "assume Wrong: false"));
    }

    @Test
    void aProtocolWithoutAnInvariantProvesNothing() {
        assertFails(
                "the proof is empty: it needs a step and an invariant",
                prove(LOCK.replace("invariant Exclusion", "lemma exclusion")));
    }

    @Test
    void aCheckSeesTheStatementsBeforeItOnItsOwnBranch() {
        String step = "may probe from idle { let free = holder == nobody; if free { check Probe: %s } }";
        assertEquals(
                Verdict.COMPLETE,
                prove(LOCK + step.formatted("holder == nobody")).verdict());
        assertFails("step probe breaks Probe", prove(LOCK + step.formatted("holder != nobody")));
    }

    @Test
    void aSolverThatGivesUpIsNoProof() {
        Prover.Outcome outcome = Prover.prove(Protocol.parse("test", LOCK), 50);
        assertEquals(Verdict.INCOMPLETE, outcome.verdict(), outcome.summary());
    }

    @Test
    void aProofCannotCountOrNameThreads() {
        assertThrows(IllegalArgumentException.class, () -> prove(LOCK + "lemma few: (count t: at[t] == holding) < 2"));
        assertThrows(IllegalArgumentException.class, () -> prove(LOCK + "lemma first: at[t1] == idle"));
    }

    @ParameterizedTest
    @CsvSource({
        "lostUpdate, step set breaks Exclusion",
        "lostWakeup, the invariants allow a state that breaks NoDeadlock",
        "emptyProof, the proof is empty: step lock can never be taken"
    })
    void eachCanaryFailsInItsOwnWay(String name, String summary) throws IOException {
        assertFails(summary, Prover.prove(Protocol.read(Settings.checkout(), "canary", name), Prover.USUAL_EFFORT));
    }
}
