package io.latchwork.checker.runtime;

import io.latchwork.checker.program.CheckedClass;
import io.latchwork.checker.program.CheckedField;
import io.latchwork.checker.program.ValueType;
import io.latchwork.checker.step.Variable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The static fields of one run, and how far each class's initialization has got. */
final class ClassStates {
    /** One class in this run. */
    static final class State {
        final Origin origin;

        /** What threads compete for, if its initializer touches shared state. */
        final @Nullable Cell progress;

        /** The variables that its initializer read and did not make, and the classes that it used. */
        final Set<Cell> reads = new LinkedHashSet<>();

        final List<CheckedClass> uses = new ArrayList<>();

        // The threads that have used it, and those that have done so outside a quiet initializer, as bits by id.
        long knownToThreads;
        long reliedOnByThreads;

        boolean running;
        boolean failed;

        State(Origin origin, @Nullable Cell progress) {
            this.origin = origin;
            this.progress = progress;
        }

        /** The same for a later run, in which no thread has used the class yet. */
        State again() {
            State next = new State(origin, null);
            next.reads.addAll(reads);
            next.uses.addAll(uses);
            next.failed = failed;
            return next;
        }
    }

    /** The simulated disk, if the run has one. */
    @Nullable
    Object disk;

    private @Nullable State[] states = new State[32];
    private @Nullable Cell[] cells = new Cell[128];

    private final Map<String, Cell> globals = new HashMap<>();

    @Nullable
    State state(CheckedClass type) {
        return type.id() < states.length ? states[type.id()] : null;
    }

    State add(CheckedClass type, State state) {
        states = type.id() < states.length ? states : Arrays.copyOf(states, type.id() * 2);
        states[type.id()] = state;
        return state;
    }

    /** A number that the JVM as a whole keeps, such as that of the next thread. It begins as zero. */
    Cell global(String name) {
        return global(name, ValueType.LONG);
    }

    Cell global(String name, ValueType type) {
        return globals.computeIfAbsent(
                name, first -> Cell.modelling(System.class, name, type, Variable.Role.BOOKKEEPING, Origin.unknown(1)));
    }

    @Nullable
    Cell cell(CheckedField field) {
        return field.id() < cells.length ? cells[field.id()] : null;
    }

    List<Cell> fields() {
        return Arrays.stream(cells).filter(Objects::nonNull).toList();
    }

    Cell add(CheckedField field, Cell cell) {
        cells = field.id() < cells.length ? cells : Arrays.copyOf(cells, field.id() * 2);
        cells[field.id()] = cell;
        return cell;
    }
}
