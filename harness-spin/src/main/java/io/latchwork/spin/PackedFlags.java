package io.latchwork.spin;

import io.latchwork.protocol.Size;
import io.latchwork.protocol.Type;
import io.latchwork.protocol.Variable;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * An array of booleans that is kept as the bits of one number. Spin would give each a byte in every state that it stores,
 * and memory is what ends its longer searches.
 */
record PackedFlags(String name, int cells, boolean initial) {
    /** Returns nothing for a variable that stays an array. */
    static Optional<PackedFlags> of(Variable variable, Size size) {
        int cells = size.cells(variable);
        boolean changes = variable.kind() == Variable.Kind.SHARED || variable.kind() == Variable.Kind.LOCAL;
        return changes && variable.type().equals(Type.BOOL) && cells > 1 && cells < Integer.SIZE
                ? Optional.of(new PackedFlags(PromelaCode.name(variable), cells, variable.initial() != 0))
                : Optional.empty();
    }

    /** The masks are in an array, so that Spin still reports an index that is out of range. */
    String declaration() {
        String type = cells <= Byte.SIZE ? "byte" : cells < Short.SIZE ? "short" : "int";
        String masks =
                IntStream.range(0, cells).mapToObj(cell -> "" + (1 << cell)).collect(Collectors.joining(", "));
        return "%s %s = %d;\nhidden int masks_%s[%d] = { %s };\n"
                .formatted(type, name, initial ? (1L << cells) - 1 : 0, name, cells, masks);
    }

    String read(String index) {
        return "((%s & %s) != 0)".formatted(name, mask(index));
    }

    String write(String index, String value) {
        return "%1$s = (%2$s -> (%1$s | %3$s) : (%1$s & ~%3$s))".formatted(name, value, mask(index));
    }

    private String mask(String index) {
        return "masks_" + name + "[" + index + "]";
    }
}
