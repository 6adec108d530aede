package io.latchwork.protocol;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Writes a state in the protocol's own names: one line for what is shared, and one for each thread. */
public final class StateText {
    private StateText() {}

    /** {@code values} gives a cell's value as the notation writes it. What is false, zero or nobody is left out. */
    public static String of(Protocol protocol, Size size, BiFunction<Variable, List<Long>, String> values) {
        List<List<String>> lines = new ArrayList<>();
        IntStream.rangeClosed(0, size.threads()).forEach(line -> lines.add(new ArrayList<>()));
        for (Variable variable : protocol.variables()) {
            if (variable.kind() == Variable.Kind.SCRATCH) {
                continue;
            }
            int skipped = variable.kind() == Variable.Kind.LOCAL ? 1 : 0;
            for (List<Long> indices : size.combinations(variable.indices())) {
                String value = values.apply(variable, indices);
                String shown = IntStream.range(skipped, indices.size())
                        .mapToObj(i -> variable.indices().get(i).show(indices.get(i)))
                        .collect(Collectors.joining(", "));
                if (!value.matches("false|0|nobody")) {
                    lines.get(skipped == 0 ? 0 : indices.get(0).intValue())
                            .add(variable.name()
                                    + (shown.isEmpty() ? "" : "[" + shown + "]")
                                    + (value.equals("true") ? "" : " = " + value));
                }
            }
        }
        return IntStream.range(0, lines.size())
                .mapToObj(
                        line -> "  " + (line == 0 ? "shared" : "t" + line) + ": " + String.join(", ", lines.get(line)))
                .collect(Collectors.joining("\n"));
    }
}
