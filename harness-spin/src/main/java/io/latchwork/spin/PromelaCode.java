package io.latchwork.spin;

import io.latchwork.protocol.Expression;
import io.latchwork.protocol.Expression.Bound;
import io.latchwork.protocol.Size;
import io.latchwork.protocol.Statement;
import io.latchwork.protocol.Type;
import io.latchwork.protocol.Variable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

/**
 * Writes a protocol's expressions and statements in Promela, with each quantifier spelled out.
 *
 * @param bound the text that stands for each bound name
 */
record PromelaCode(Size size, Map<Bound, String> bound) {
    /** The array that holds the new values of an assignment to many cells, until all have been worked out. */
    static final String PENDING = "pending";

    PromelaCode with(List<Bound> names, List<Long> values) {
        Map<Bound, String> more = new HashMap<>(bound);
        for (int i = 0; i < names.size(); i++) {
            more.put(names.get(i), values.get(i).toString());
        }
        return new PromelaCode(size, more);
    }

    /** The prefix keeps a protocol's names apart from those of Promela and C. */
    static String name(Variable variable) {
        return "v_" + variable.name();
    }

    String block(List<Statement> statements) {
        return statements.isEmpty()
                ? "skip"
                : statements.stream().map(this::statement).collect(Collectors.joining(";\n"));
    }

    private String statement(Statement statement) {
        if (statement instanceof Statement.If choice) {
            return "if :: " + of(choice.condition()) + " -> " + block(choice.then()) + "\n:: else -> "
                    + block(choice.otherwise()) + " fi";
        }
        if (statement instanceof Statement.Check check) {
            return "REQUIRE(" + check.name() + ", " + of(check.condition()) + ")";
        }
        Statement.Assign assign = (Statement.Assign) statement;
        List<String> first = new ArrayList<>();
        List<String> then = new ArrayList<>();
        for (List<Long> values : size.choices(assign.over())) {
            PromelaCode each = with(assign.over(), values);
            String value = each.of(assign.value());
            if (!assign.over().isEmpty() && value.contains(name(assign.target().variable()))) {
                String pending = PENDING + "[" + first.size() + "]";
                first.add(pending + " = " + value);
                value = pending;
            }
            then.add(each.write(assign.target(), value));
        }
        first.addAll(then);
        return String.join("; ", first);
    }

    String of(Expression expression) {
        if (expression instanceof Expression.Literal literal) {
            return String.valueOf(literal.value());
        } else if (expression instanceof Bound name) {
            return Objects.requireNonNull(bound.get(name));
        } else if (expression instanceof Expression.Cell cell) {
            return read(cell);
        } else if (expression instanceof Expression.Quantified quantified) {
            String sign = switch (quantified.quantifier()) {
                case ALL -> " && ";
                case SOME -> " || ";
                case COUNT -> " + ";
            };
            List<Bound> names = List.of(quantified.bound());
            return size.choices(names).stream()
                    .map(values -> with(names, values).of(quantified.body()))
                    .collect(Collectors.joining(sign, "(", ")"));
        }
        Expression.Apply apply = (Expression.Apply) expression;
        String form = switch (apply.operator()) {
            case NOT -> "(!%s)";
            case AND -> "(%s && %s)";
            case OR -> "(%s || %s)";
            case EQUAL -> "(%s == %s)";
            case LESS -> "(%s < %s)";
            case PLUS -> "(%s + %s)";
            case MINUS -> "(%s - %s)";
            case TIMES -> "(%s * %s)";
            case IF -> "(%s -> %s : %s)";
            case FITS -> "(%s <= " + size.max() + ")";
        };
        return form.formatted(apply.operands().stream().map(this::of).toArray());
    }

    private String read(Expression.Cell cell) {
        return PackedFlags.of(cell.variable(), size)
                .map(flags -> flags.read(index(cell)))
                .orElseGet(() -> name(cell.variable()) + "[" + index(cell) + "]");
    }

    private String write(Expression.Cell cell, String value) {
        return PackedFlags.of(cell.variable(), size)
                .map(flags -> flags.write(index(cell), value))
                .orElseGet(() -> read(cell) + " = " + value);
    }

    private String index(Expression.Cell cell) {
        List<String> terms = new ArrayList<>();
        int offset = 0;
        int stride = size.cells(cell.variable());
        for (Expression index : cell.indices()) {
            Type type = index.type();
            String text = index instanceof Bound || cell.indices().size() == 1 ? of(index) : checked(index, cell);
            stride /= size.count(type);
            offset -= Size.first(type) * stride;
            if (text.matches("\\d+")) {
                offset += Integer.parseInt(text) * stride;
            } else {
                terms.add(stride == 1 ? text : text + " * " + stride);
            }
        }
        terms.add(String.valueOf(offset));
        return String.join(" + ", terms).replace("+ -", "- ");
    }

    /** Spin checks only the sum of the indices, where one that is out of its range could pick a cell of the next row. */
    private String checked(Expression index, Expression.Cell cell) {
        int first = Size.first(index.type());
        int outside = first - size.cells(cell.variable());
        return "(%1$s >= %2$d && %1$s < %3$d -> %1$s : %4$d)"
                .formatted(of(index), first, first + size.count(index.type()), outside);
    }
}
