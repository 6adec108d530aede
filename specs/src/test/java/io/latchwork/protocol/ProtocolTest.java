package io.latchwork.protocol;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProtocolTest {
    private static final String START = """
            covers "a test"
            places idle, busy
            given fair: bool
            shared total: int = 1
            local marked: bool
            """;

    private static Optional<String> afterTheFirstStep(String text) {
        Protocol protocol = Protocol.parse("test", text);
        Interpreter interpreter = new Interpreter(protocol, new Size(2, 3));
        State start = interpreter.starts(protocol.expression("fair", List.of())).get(0);
        return interpreter.take(protocol.steps().get(0), 1, List.of(), start).map(interpreter::describe);
    }

    @Test
    void statementsRunInOrder() {
        assertEquals(
                Optional.of("  shared: fair, total = 4\n  t1: at = busy\n  t2: at = idle"),
                afterTheFirstStep(START + "step s from idle { total := total + 1; total := total * 2; at := busy }"));
    }

    @Test
    void anAssignmentToManyCellsReadsTheOldValues() {
        assertEquals(
                Optional.of("  shared: fair, total = 1\n  t1: at = idle, marked\n  t2: at = idle, marked"),
                afterTheFirstStep(START + "step s from idle { all t: marked[t] := not some u: marked[u] }"));
    }

    @Test
    void aDefinitionDoesNotCaptureItsCallersNames() {
        String text = START + "def hasOther(u) = some t: t != u\nstep s from idle when all t: hasOther(t) {}";
        assertTrue(afterTheFirstStep(text).isPresent());
    }

    @Test
    void aStepNeedsItsPlaceAndItsGuard() {
        assertEquals(Optional.empty(), afterTheFirstStep(START + "step s from busy {}"));
        assertEquals(Optional.empty(), afterTheFirstStep(START + "step s from idle when fits 4 {}"));
    }

    @Test
    void aByteOrderMarkAndWindowsLineEndsChangeNothing() {
        String text = START + "# a comment\nstep s from idle { marked := true }\n";
        assertEquals(afterTheFirstStep(text), afterTheFirstStep("\uFEFF" + text.replace("\n", "\r\n")));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            step s from nowhere {}                      | expected a place but found 'nowhere'
            step s from idle { totl := 1 }              | 'totl' is not known here
            step s from idle { total := true }          | expected [int] but found [bool]
            step s from idle { fair := true }           | 'fair' is given, and cannot change
            step s from idle { all t: total := 1 }      | 't' must be exactly one of the indices
            step s from idle {                          | expected a name but found the end
            step s from idle {} step s from busy {}     | there are two steps called 's'
            invariant Marked: marked                    | outside a step, 'marked' needs a thread
            invariant Marked: all total: marked[total]  | the name 'total' is taken
            lema typo: true                             | 'lema' does not start a declaration
            """)
    void aMistakeIsNamedWithItsLine(String line, String message) {
        assertEquals(
                "test:6: " + message,
                assertThrows(IllegalArgumentException.class, () -> Protocol.parse("test", START + line))
                        .getMessage());
    }
}
