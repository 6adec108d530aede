package io.latchwork.kit;

import java.nio.file.Path;
import java.util.List;

/**
 * What the command asks of a harness process, whose arguments are {@code RESULT-FILE KEY [NAME...]}.
 *
 * @param names the checks to run; none means all
 */
public record Request(Path resultFile, String key, List<String> names) {
    /** The key of the checks that must fail, to show that the harness can. */
    public static final String CANARY = "canary";

    public static Request parse(String[] arguments) {
        if (arguments.length < 2) {
            throw new IllegalArgumentException("usage: RESULT-FILE KEY [NAME...]");
        }
        return new Request(
                Path.of(arguments[0]), arguments[1], List.of(arguments).subList(2, arguments.length));
    }

    /** Returns the package that holds the key's checks, in every harness. */
    public String packageName() {
        return "io.latchwork." + key;
    }

    public boolean includes(String name) {
        return names.isEmpty() || names.stream().anyMatch(name::equalsIgnoreCase);
    }

    public JsonLines<Event> events() {
        return new JsonLines<>(resultFile, Event.class);
    }
}
