package io.latchwork.proof;

import com.microsoft.z3.Z3Exception;
import io.latchwork.kit.Event;
import io.latchwork.kit.JsonLines;
import io.latchwork.kit.Request;
import io.latchwork.kit.Settings;
import io.latchwork.kit.Verdict;
import io.latchwork.protocol.Protocol;
import java.io.IOException;
import java.util.List;

/** Proves each of a key's protocols. A check has the name of its protocol's file. */
public final class ProofHarness {
    private ProofHarness() {}

    public static void main(String[] arguments) throws IOException {
        Request request = Request.parse(arguments);
        JsonLines<Event> events = request.events();
        List<String> names = Protocol.namesIn(Settings.sources(), request.key()).stream()
                .filter(request::includes)
                .toList();
        names.forEach(name -> events.append(Event.planned(name)));
        for (String name : names) {
            events.append(Event.started(name));
            events.append(prove(request.key(), name));
        }
    }

    private static Event prove(String key, String name) throws IOException {
        try {
            Prover.Outcome outcome = Prover.prove(Protocol.read(Settings.sources(), key, name), Prover.USUAL_EFFORT);
            return Event.finished(name, outcome.verdict(), outcome.summary(), outcome.detail());
        } catch (IllegalArgumentException | Z3Exception e) {
            return Event.finished(name, Verdict.INCOMPLETE, String.valueOf(e.getMessage()), "");
        }
    }
}
