package io.latchwork.checker.linearizable;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** What the user has said about a class. It holds only names and values, so that a saved counter-example can keep it. */
public final class Declaration {
    /** An order of so many calls fits in a {@code long}. */
    static final int MAX_CALLS = 8;

    public final String subject;
    public String specification;
    public int calls = 4;
    public int threads = 3;

    /** If this is empty, the operations are the public instance methods that the subject declares. */
    public final Set<String> operations = new TreeSet<>();

    public final Set<String> blocking = new TreeSet<>();
    public final Set<String> takingThreadNumber = new TreeSet<>();

    /** In a scenario, one thread makes all the calls of each of these sets of operations. */
    public final List<Set<String>> keptToOneThread = new ArrayList<>();

    /** By an operation's name and its number of parameters, the values of each parameter. */
    final Map<String, Map<Integer, List<List<Argument>>>> values = new TreeMap<>();

    public Declaration(String subject) {
        this.subject = subject;
        this.specification = subject;
    }

    /** Returns a bound on calls or threads, or throws {@link IllegalArgumentException}. */
    public static int inRange(int most, String what) {
        if (most < 1 || most > MAX_CALLS) {
            throw new IllegalArgumentException(
                    "the number of " + what + " must be from 1 to " + MAX_CALLS + ": " + most);
        }
        return most;
    }

    /** Throws {@link IllegalArgumentException} if a list is empty, or has a value that a file cannot keep. */
    public void setValues(String operation, List<? extends Collection<?>> perParameter) {
        if (perParameter.isEmpty() || perParameter.stream().anyMatch(Collection::isEmpty)) {
            throw new IllegalArgumentException("each parameter of " + operation + " needs at least one value");
        }
        values.computeIfAbsent(operation, name -> new TreeMap<>())
                .put(
                        perParameter.size(),
                        perParameter.stream()
                                .map(each -> each.stream()
                                        .map(Argument::of)
                                        .distinct()
                                        .toList())
                                .toList());
    }

    /** All of it but the subject's name. */
    public List<String> lines() {
        List<String> lines =
                new ArrayList<>(List.of("specification " + specification, "calls " + calls, "threads " + threads));
        operations.forEach(name -> lines.add("operation " + name));
        blocking.forEach(name -> lines.add("blocking " + name));
        takingThreadNumber.forEach(name -> lines.add("thread-number " + name));
        keptToOneThread.forEach(names -> lines.add("one-thread " + String.join(" ", names)));
        values.forEach((name, overloads) -> overloads.forEach((count, parameters) -> {
            for (int index = 0; index < count; index++) {
                for (Argument value : parameters.get(index)) {
                    lines.add("value " + name + " " + count + " " + index + " " + value.type() + " " + value.text());
                }
            }
        }));
        return lines;
    }

    /** Reads what {@link #lines} wrote, or throws {@link IllegalArgumentException}. */
    public static Declaration parse(String subject, List<String> lines) {
        Declaration declaration = new Declaration(subject);
        for (String line : lines) {
            String rest = line.substring(line.indexOf(' ') + 1);
            switch (line.split(" ", 2)[0]) {
                case "specification" -> declaration.specification = rest;
                case "calls" -> declaration.calls = inRange(Integer.parseInt(rest), "calls");
                case "threads" -> declaration.threads = inRange(Integer.parseInt(rest), "threads");
                case "operation" -> declaration.operations.add(rest);
                case "blocking" -> declaration.blocking.add(rest);
                case "thread-number" -> declaration.takingThreadNumber.add(rest);
                case "one-thread" -> declaration.keptToOneThread.add(new TreeSet<>(List.of(rest.split(" ", -1))));
                case "value" -> declaration.parseValue(rest);
                default -> throw new IllegalArgumentException("\"" + line + "\" says nothing known about a class");
            }
        }
        return declaration;
    }

    private void parseValue(String line) {
        if (!line.matches("(?s)\\S+ \\d{1,3} \\d{1,3} \\S+ .*")) {
            throw new IllegalArgumentException("\"" + line + "\" is not the value of a parameter");
        }
        String[] parts = line.split(" ", 5);
        List<List<Argument>> parameters = values.computeIfAbsent(parts[0], name -> new TreeMap<>())
                .computeIfAbsent(Integer.valueOf(parts[1]), count -> new ArrayList<>());
        int index = Integer.parseInt(parts[2]);
        while (parameters.size() <= index) {
            parameters.add(new ArrayList<>());
        }
        parameters.get(index).add(new Argument(parts[3], parts[4]));
    }
}
