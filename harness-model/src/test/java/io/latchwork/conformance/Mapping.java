package io.latchwork.conformance;

import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * How a class's accesses are read as the steps of its protocol.
 *
 * @param max the largest number that the scenarios use, such as a position
 * @param fields those whose accesses the reader is given
 * @param silent the steps that touch none of them, with spaces between their names
 * @param given the condition on the protocol's given variables, for a scenario's arguments
 * @param readers makes a reader for each execution
 * @param outside whether a scenario with these arguments uses what the protocol leaves out
 */
public record Mapping(
        String key,
        String protocol,
        int max,
        Set<String> fields,
        String silent,
        Function<List<String>, String> given,
        Supplier<Reader> readers,
        Predicate<List<String>> outside) {
    public Mapping(
            String key,
            String protocol,
            int max,
            Set<String> fields,
            String silent,
            Function<List<String>, String> given,
            Supplier<Reader> readers) {
        this(key, protocol, max, fields, silent, given, readers, arguments -> false);
    }

    /** Is given one execution's accesses in order, and says what each means. */
    public interface Reader {
        /** Looks ahead, and returns the steps that the scenario took before it started its threads. */
        default List<Observation> setUp(List<String> arguments, List<Access> accesses) {
            return List.of();
        }

        void read(Access access, Consumer<Observation> out);
    }

    public Mapping except(Predicate<List<String>> cases) {
        return new Mapping(key, protocol, max, fields, silent, given, readers, cases);
    }

    /** Counts the threads of a scenario whose first argument is a script. */
    public static int threadsOf(List<String> arguments) {
        return arguments.get(0).split("\\|", -1).length;
    }

    /** Returns the condition that just the threads which a script calls virtual are so. */
    public static String virtualThreadsOf(String script) {
        String[] threads = script.split("\\|", -1);
        StringBuilder condition = new StringBuilder("true");
        for (int i = 0; i < threads.length; i++) {
            condition.append(threads[i].contains("virtual-") ? " and " : " and not ");
            condition.append("virtual[t").append(i + 1).append(']');
        }
        return condition.toString();
    }
}
