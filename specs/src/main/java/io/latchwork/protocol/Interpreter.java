package io.latchwork.protocol;

import io.latchwork.protocol.Expression.Bound;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Runs a protocol of a fixed size. Any number of threads may use one at once. */
public final class Interpreter {
    /** The values of the bound names, innermost first. */
    private record Scope(Bound bound, long value, @Nullable Scope outer) {
        long valueOf(Bound wanted) {
            return bound.number() == wanted.number()
                    ? value
                    : Objects.requireNonNull(outer).valueOf(wanted);
        }

        Scope with(List<Bound> bounds, List<Long> values) {
            Scope scope = this;
            for (int i = 0; i < bounds.size(); i++) {
                scope = new Scope(bounds.get(i), values.get(i), scope);
            }
            return scope;
        }
    }

    private final Protocol protocol;
    private final Size size;
    private final IdentityHashMap<Variable, Integer> offsets = new IdentityHashMap<>();
    private final int kept;
    private int length;

    public Interpreter(Protocol protocol, Size size) {
        this.protocol = protocol;
        this.size = size;
        layOut(false);
        kept = length;
        layOut(true);
    }

    private void layOut(boolean scratch) {
        for (Variable variable : protocol.variables()) {
            if (scratch == (variable.kind() == Variable.Kind.SCRATCH)) {
                offsets.put(variable, length);
                length += size.cells(variable);
            }
        }
    }

    /** Returns every initial state whose given variables satisfy the condition. */
    public List<State> starts(Expression condition) {
        List<long[]> starts = List.of(new long[kept]);
        for (Variable variable : protocol.variables()) {
            int offset = offsetOf(variable);
            for (int cell = offset; cell < Math.min(kept, offset + size.cells(variable)); cell++) {
                List<long[]> more = new ArrayList<>();
                for (long[] start : starts) {
                    for (long value : initialValues(variable)) {
                        long[] copy = start.clone();
                        copy[cell] = value;
                        more.add(copy);
                    }
                }
                starts = more;
            }
        }
        return starts.stream()
                .map(State::new)
                .filter(state -> evaluate(condition, state, 0) != 0)
                .toList();
    }

    private List<Long> initialValues(Variable variable) {
        if (variable.kind() != Variable.Kind.GIVEN) {
            return List.of(variable.initial());
        }
        List<Long> values = new ArrayList<>(size.values(variable.type()));
        if (variable.type().equals(Type.THREAD)) {
            values.add(0L);
        }
        return values;
    }

    /** Returns the state after the step, or nothing if its guard is false. Checks are left to the solver and Spin. */
    public Optional<State> take(Step step, long thread, List<Long> arguments, State state) {
        Scope scope = new Scope(Expression.ME, thread, null).with(step.parameters(), arguments);
        if (value(step.guard(), state.cells, scope) == 0) {
            return Optional.empty();
        }
        long[] cells = Arrays.copyOf(state.cells, length);
        run(step.body(), cells, scope);
        return Optional.of(new State(Arrays.copyOf(cells, kept)));
    }

    public long evaluate(Expression expression, State state, long thread) {
        return value(expression, state.cells, new Scope(Expression.ME, thread, null));
    }

    public long valueOf(Variable variable, List<Long> indices, State state) {
        List<Expression> literals = new ArrayList<>();
        for (int i = 0; i < indices.size(); i++) {
            literals.add(new Expression.Literal(variable.indices().get(i), indices.get(i)));
        }
        return evaluate(new Expression.Cell(variable, literals), state, 0);
    }

    public String describe(State state) {
        return StateText.of(
                protocol, size, (variable, indices) -> variable.type().show(valueOf(variable, indices, state)));
    }

    private void run(List<Statement> block, long[] cells, Scope scope) {
        for (Statement statement : block) {
            if (statement instanceof Statement.If choice) {
                run(value(choice.condition(), cells, scope) != 0 ? choice.then() : choice.otherwise(), cells, scope);
            } else if (statement instanceof Statement.Assign assign) {
                assign(assign, 0, assign.over().isEmpty() ? cells : cells.clone(), cells, scope);
            }
        }
    }

    private void assign(Statement.Assign assign, int bound, long[] before, long[] cells, Scope scope) {
        if (bound == assign.over().size()) {
            cells[address(assign.target(), before, scope)] = value(assign.value(), before, scope);
            return;
        }
        Bound next = assign.over().get(bound);
        for (int i = 0; i < size.count(next.type()); i++) {
            assign(assign, bound + 1, before, cells, new Scope(next, i + Size.first(next.type()), scope));
        }
    }

    private long value(Expression expression, long[] cells, Scope scope) {
        if (expression instanceof Expression.Literal literal) {
            return literal.value();
        } else if (expression instanceof Bound bound) {
            return scope.valueOf(bound);
        } else if (expression instanceof Expression.Cell cell) {
            return cells[address(cell, cells, scope)];
        } else if (expression instanceof Expression.Quantified quantified) {
            Type type = quantified.bound().type();
            int count = 0;
            for (int i = 0; i < size.count(type); i++) {
                Scope inner = new Scope(quantified.bound(), i + Size.first(type), scope);
                count += (int) value(quantified.body(), cells, inner);
            }
            return switch (quantified.quantifier()) {
                case ALL -> count == size.count(type) ? 1 : 0;
                case SOME -> count > 0 ? 1 : 0;
                case COUNT -> count;
            };
        }
        Expression.Apply apply = (Expression.Apply) expression;
        List<Expression> operands = apply.operands();
        long first = value(operands.get(0), cells, scope);
        return switch (apply.operator()) {
            case NOT -> 1 - first;
            case AND -> first == 0 ? 0 : value(operands.get(1), cells, scope);
            case OR -> first != 0 ? 1 : value(operands.get(1), cells, scope);
            case EQUAL -> first == value(operands.get(1), cells, scope) ? 1 : 0;
            case LESS -> first < value(operands.get(1), cells, scope) ? 1 : 0;
            case PLUS -> first + value(operands.get(1), cells, scope);
            case MINUS -> first - value(operands.get(1), cells, scope);
            case TIMES -> first * value(operands.get(1), cells, scope);
            case IF -> value(operands.get(first != 0 ? 1 : 2), cells, scope);
            case FITS -> first <= size.max() ? 1 : 0;
        };
    }

    private int address(Expression.Cell cell, long[] cells, Scope scope) {
        int place = 0;
        for (int i = 0; i < cell.indices().size(); i++) {
            Type type = cell.variable().indices().get(i);
            long value = value(cell.indices().get(i), cells, scope);
            long index = value - Size.first(type);
            if (index < 0 || index >= size.count(type)) {
                throw new IllegalArgumentException(cell.variable().name() + " has no cell " + type.show(value));
            }
            place = place * size.count(type) + (int) index;
        }
        return offsetOf(cell.variable()) + place;
    }

    private int offsetOf(Variable variable) {
        return Objects.requireNonNull(offsets.get(variable));
    }
}
