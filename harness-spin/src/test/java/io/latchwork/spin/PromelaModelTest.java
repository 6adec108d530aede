package io.latchwork.spin;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.kit.Event;
import io.latchwork.kit.Settings;
import io.latchwork.kit.Verdict;
import io.latchwork.protocol.Protocol;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A translation that loses states still passes, so these protocols have numbers of states that are known. */
@Timeout(120)
class PromelaModelTest {
    /** Reaches every directed graph on the threads, loops included. */
    private static final String GRAPHS = """
            covers "graphs"
            places idle
            local edge[thread]: bool
            may draw(t) from idle { edge[t] := true }
            """;

    /** One thread at a time has a ticket, which it passes on. Every kind of variable says who that is. */
    private static final String TICKET = """
            covers "a ticket"
            places idle, holding
            enum Side = LEFT, RIGHT
            shared holder, onSide[Side]: thread
            local has[Side], gaveTo[thread]: bool
            local giver: thread
            may take(Side s) from idle when holder == nobody { holder := me; onSide[s] := me; has[s] := true; at := holding }
            step pass(t, Side s) from holding when has[s] and t != me {
                all u, v: gaveTo[u, v] := u == me and v == t
                has[s] := false; giver := nobody; at := idle
                holder := t; onSide[s] := t; has[t, s] := true; giver[t] := me; at[t] := holding
            }
            invariant Agreed: all t: (holder == t) == (at[t] == holding)
                and (all Side s: has[t, s] == (onSide[s] == t)) and all u: gaveTo[u, t] == (giver[t] == u)
            """;

    @TempDir
    Path scratch;

    private static ModelCheck check(String defines, boolean symmetric, Map<String, String> when, String ltl) {
        return new ModelCheck(
                "test", "Test", null, when, ltl, false, new ModelCheck.Size(defines, "", symmetric), null);
    }

    private static String promela(String protocol, ModelCheck check) {
        return PromelaModel.of(Protocol.parse("Test", protocol), check, false);
    }

    private Event search(String protocol, int threads, boolean symmetric) throws IOException {
        ModelCheck check = check("N=" + threads, symmetric, null, null);
        return new Verifier(Settings.checkout().resolve(Protocol.FOLDER), scratch)
                .verify(check, promela(protocol, check));
    }

    private int statesOf(String protocol, int threads, boolean symmetric) throws IOException {
        Event event = search(protocol, threads, symmetric);
        assertEquals(Verdict.COMPLETE, event.verdict(), event.toString());
        int beforeTheThreadsStart = 1;
        return Integer.parseInt(event.bounds().replaceAll("\\D", "")) - beforeTheThreadsStart;
    }

    @Test
    void everyCombinationOfPackedFlagsIsReached() throws IOException {
        assertEquals(1 << 16, statesOf(GRAPHS, 4, false));
    }

    @Test
    void aSymmetricSearchOfTwoThreadsStoresEachGraphOnce() throws IOException {
        int theirOwnMirror = 4;
        assertEquals((16 + theirOwnMirror) / 2, statesOf(GRAPHS, 2, true));
    }

    @Test
    void aRenamingReachesEveryVariable() throws IOException {
        // Nobody has the ticket, or someone has it on either side. If it was passed on, the giver is one of two others.
        int states = statesOf(TICKET, 3, true);
        assertTrue(states >= 1 + 2 + 2 && states <= 1 + 2 + 2 * 2, states + " states");
    }

    @Test
    void aSymmetricSearchFindsAFailureThatNeedsEveryThread() throws IOException {
        Event event = search(
                GRAPHS + "invariant NoRing: not some t, u, v: t != u and u != v and v != t"
                        + " and edge[t, u] and edge[u, v] and edge[v, t] and all w: not edge[w, w]",
                3,
                true);
        assertEquals(Verdict.FAILED, event.verdict());
        assertEquals("assertion violated NoRing", event.bounds());
        assertTrue(event.detail().contains("swap names"), event.detail());
    }

    /** The cell that the sum of these indices picks exists, and belongs to a neighbour. */
    @ParameterizedTest
    @ValueSource(strings = {"nobody", "t3"})
    void anIndexThatIsOutOfRangeFailsWhereverItsRowIs(String index) throws IOException {
        String row = index.equals("nobody") ? "t2" : "t1";
        Event event = search(GRAPHS + "may stray from idle { edge[" + row + ", " + index + "] := true }", 2, false);
        assertEquals(Verdict.FAILED, event.verdict());
        assertTrue(event.bounds().contains("invalid array index"), event.bounds());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            may odd from idle when edge[t2] { at := idle }                                          | odd
            may odd from idle { edge[t1] := false }                                                 | odd
            may odd from idle { all t: edge[t] := t == t2 }                                         | odd
            may odd from idle { if me == t1 { at := idle } }                                        | odd
            may odd from idle { if true { edge[t1] := false } }                                     | odd
            may odd from idle { if true { at := idle } else { check Odd: some t: edge[t, t1] } }    | odd
            invariant Odd: all t: not edge[t, t2]                                                   | Odd
            """)
    void aProtocolThatNamesAThreadIsNotSymmetric(String line, String culprit) {
        assertEquals(
                "the search cannot be symmetric, because " + culprit + " names a thread",
                refusal(GRAPHS + line, check("N=2", true, null, null)));
    }

    @Test
    void norIsACheckThatTellsThreadsApart() {
        assertTrue(refusal(GRAPHS, check("N=2", true, Map.of("draw", "me == t1"), null))
                .contains("draw names a thread"));
        assertTrue(refusal(GRAPHS, check("N=2 CALLS=1", true, null, null)).contains("CALLS"));
        assertTrue(refusal(GRAPHS, check("N=2", true, null, "ends")).contains("ltl"));
    }

    private static String refusal(String protocol, ModelCheck check) {
        return assertThrows(IllegalArgumentException.class, () -> promela(protocol, check))
                .getMessage();
    }
}
