package io.latchwork.spin;

import io.latchwork.protocol.Expression;
import io.latchwork.protocol.Expression.Bound;
import io.latchwork.protocol.Expression.Cell;
import io.latchwork.protocol.Expression.Literal;
import io.latchwork.protocol.Expression.Operator;
import io.latchwork.protocol.Size;
import io.latchwork.protocol.Statement;
import io.latchwork.protocol.Step;
import io.latchwork.protocol.Type;
import io.latchwork.protocol.Variable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Renames the threads after each step, so that Spin stores only one of the states that differ in nothing but who is who.
 *
 * <p>The notation can compare two threads only for equality. So if no step or claim names a thread, a renamed state has
 * the renamed successors and breaks the same claims. Any renaming is then safe, and how well the threads are sorted
 * decides only how many states are saved.
 */
final class Symmetry {
    private final List<Variable> variables;
    private final Size size;
    private final PromelaCode code;

    Symmetry(List<Variable> variables, Size size) {
        // What a thread has to itself is compared first, because that does not depend on where the others stand.
        this.variables = variables.stream()
                .filter(variable -> variable.kind() != Variable.Kind.SCRATCH)
                .sorted(Comparator.comparingLong(Symmetry::threadIndices))
                .toList();
        this.size = size;
        code = new PromelaCode(size, Map.of());
    }

    /** Throws an {@link IllegalArgumentException} if the step treats some thread in a way of its own. */
    static void require(Step step) {
        require(step.name(), Stream.concat(Stream.of(step.guard()), expressionsIn(step.body())));
    }

    static void require(String name, Stream<Expression> expressions) {
        if (expressions.anyMatch(Symmetry::namesAThread)) {
            throw new IllegalArgumentException("the search cannot be symmetric, because " + name + " names a thread");
        }
    }

    /** Returns the Promela of a bubble sort of the threads. */
    String sort() {
        List<String> swaps = new ArrayList<>(List.of("skip"));
        for (int last = size.threads(); last > 1; last--) {
            for (int thread = 1; thread < last; thread++) {
                Swap swap = new Swap(thread(thread), thread(thread + 1));
                swaps.add("if :: %s -> printf(\"clients %d and %d swap names\\n\");\n%s\n:: else -> skip fi"
                        .formatted(code.of(lowersTheState(swap)), thread, thread + 1, code.block(renaming(swap))));
            }
        }
        return String.join(";\n", swaps);
    }

    private Expression lowersTheState(Swap swap) {
        List<List<Cell>> exchanged = new ArrayList<>();
        for (Variable variable : variables) {
            for (List<Long> indices : size.combinations(variable.indices())) {
                List<Expression> here = IntStream.range(0, indices.size())
                        .<Expression>mapToObj(
                                i -> new Literal(variable.indices().get(i), indices.get(i)))
                        .toList();
                List<Expression> there = here.stream().map(swap::apply).toList();
                List<Cell> backwards = List.of(new Cell(variable, there), new Cell(variable, here));
                if (!variable.type().equals(Type.THREAD) && !here.equals(there) && !exchanged.contains(backwards)) {
                    exchanged.add(List.of(new Cell(variable, here), new Cell(variable, there)));
                }
            }
        }
        Expression lowers = Expression.FALSE;
        for (int i = exchanged.size() - 1; i >= 0; i--) {
            Cell here = exchanged.get(i).get(0);
            Cell there = exchanged.get(i).get(1);
            lowers = ifEqual(here, there, lowers, Expression.test(Operator.LESS, there, here));
        }
        return lowers;
    }

    private List<Statement> renaming(Swap swap) {
        List<Statement> assignments = new ArrayList<>();
        for (Variable variable : variables) {
            if (threadIndices(variable) > 0 || variable.type().equals(Type.THREAD)) {
                List<Bound> indices = IntStream.range(0, variable.indices().size())
                        .mapToObj(i ->
                                new Bound("index", i + 1, variable.indices().get(i)))
                        .toList();
                Cell source =
                        new Cell(variable, indices.stream().map(swap::apply).toList());
                assignments.add(
                        new Statement.Assign(indices, new Cell(variable, List.copyOf(indices)), swap.apply(source)));
            }
        }
        return assignments;
    }

    private record Swap(Literal one, Literal other) {
        Expression apply(Expression value) {
            if (value instanceof Literal) {
                return value.equals(one) ? other : value.equals(other) ? one : value;
            }
            return value.type().equals(Type.THREAD)
                    ? ifEqual(value, one, other, ifEqual(value, other, one, value))
                    : value;
        }
    }

    private static Expression ifEqual(Expression left, Expression right, Expression then, Expression otherwise) {
        return new Expression.Apply(
                Operator.IF, List.of(Expression.test(Operator.EQUAL, left, right), then, otherwise), then.type());
    }

    private static Literal thread(int number) {
        return new Literal(Type.THREAD, number);
    }

    private static long threadIndices(Variable variable) {
        return variable.indices().stream().filter(Type.THREAD::equals).count();
    }

    private static Stream<Expression> expressionsIn(List<Statement> block) {
        return block.stream().flatMap(statement -> {
            if (statement instanceof Statement.If choice) {
                return Stream.concat(
                        Stream.of(choice.condition()),
                        Stream.concat(expressionsIn(choice.then()), expressionsIn(choice.otherwise())));
            } else if (statement instanceof Statement.Check check) {
                return Stream.of(check.condition());
            }
            Statement.Assign assign = (Statement.Assign) statement;
            return Stream.of(assign.target(), assign.value());
        });
    }

    private static boolean namesAThread(Expression expression) {
        if (expression instanceof Literal literal) {
            return literal.type().equals(Type.THREAD) && literal.value() != 0;
        } else if (expression instanceof Cell cell) {
            return cell.indices().stream().anyMatch(Symmetry::namesAThread);
        } else if (expression instanceof Expression.Quantified quantified) {
            return namesAThread(quantified.body());
        }
        return expression instanceof Expression.Apply apply
                && apply.operands().stream().anyMatch(Symmetry::namesAThread);
    }
}
