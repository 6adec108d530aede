package io.latchwork.cli.run;

import com.google.gson.Gson;
import io.latchwork.kit.Event;
import io.latchwork.kit.Verdict;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A harness process that behaves as it is told. It is a shell, since that starts at once. */
public final class FakeHarness {
    private FakeHarness() {}

    /** Its one check has the first name that the job asks for, or else the name "first". */
    public static List<String> command(String behaviour, Job job) {
        String name = job.names().isEmpty() ? "first" : job.names().get(0);
        Event passed = Event.finished(name, Verdict.SAMPLED, "ten runs", "");
        Event failed = Event.finished(name, Verdict.FAILED, "lost update", "step one\nstep two");
        return switch (behaviour) {
            case "silent" -> List.of("true");
            case "passes" -> script(name, "", passed);
            case "fails" -> script(name, "", failed);
            case "failsWithSeed3" -> script(name, "", job.seed() == 3 ? failed : passed);
            case "failsAndGoesOn" -> script(name, "sleep 600", Event.planned("second"), failed);
            case "hangs" -> script(name, "sleep 600 & wait", Event.planned("second"));
            case "crashesAtTheEnd" -> script(name, "echo last words; exit 1", passed);
            default -> throw new IllegalArgumentException(behaviour);
        };
    }

    private static List<String> script(String name, String afterwards, Event... last) {
        String events = Stream.concat(
                        Stream.of(Event.planned(name), Event.notChecked("wide", "too few cores"), Event.started(name)),
                        Stream.of(last))
                .map(new Gson()::toJson)
                .collect(Collectors.joining("\n"));
        return List.of("sh", "-c", "printf '%s\\n' \"$0\" >\"$1\"; " + afterwards, events);
    }
}
