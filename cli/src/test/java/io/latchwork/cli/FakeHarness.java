package io.latchwork.cli;

import io.latchwork.kit.Event;
import io.latchwork.kit.JsonLines;
import io.latchwork.kit.Request;
import io.latchwork.kit.Verdict;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** A harness process that behaves as its first argument says. Its second is the seed. */
final class FakeHarness {
    private FakeHarness() {}

    static List<String> command(String behaviour, long seed) {
        return List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                FakeHarness.class.getName(),
                behaviour,
                Long.toString(seed));
    }

    public static void main(String[] arguments) throws IOException, InterruptedException {
        String behaviour = arguments[0];
        if (behaviour.equals("silent")) {
            return;
        }
        JsonLines<Event> events = Request.parse(
                        List.of(arguments).subList(2, arguments.length).toArray(String[]::new))
                .events();
        events.append(Event.planned("first"));
        events.append(Event.notChecked("wide", "too few cores"));
        events.append(Event.started("first"));
        if (behaviour.equals("hangs")) {
            events.append(Event.planned("second"));
            new ProcessBuilder("sleep", "600").start().waitFor();
        }
        boolean fails = behaviour.equals("fails") || (behaviour.equals("failsWithSeed3") && arguments[1].equals("3"));
        events.append(
                fails
                        ? Event.finished("first", Verdict.FAILED, "lost update", "step one\nstep two")
                        : Event.finished("first", Verdict.SAMPLED, "ten runs", ""));
        if (behaviour.equals("crashesAtTheEnd")) {
            throw new IllegalStateException("last words");
        }
    }
}
