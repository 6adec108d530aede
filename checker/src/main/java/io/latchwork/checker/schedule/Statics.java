package io.latchwork.checker.schedule;

import io.latchwork.checker.memory.Mode;
import io.latchwork.checker.program.CheckedClass;
import io.latchwork.checker.program.CheckedField;
import io.latchwork.checker.program.ValueType;
import java.lang.reflect.InvocationTargetException;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The static fields of one execution, and class initialization, which every execution does again.
 *
 * <p>Most initializers touch only what they create, so it does not matter which thread runs one. They run quietly:
 * with no events, and what they write counts as an initial value. One that turns out to touch anything shared
 * restarts the search, and from then on threads compete to run it as they would for a lock.
 */
final class Statics {
    private enum Progress {
        NOT_BEGUN,
        RUNNING,
        DONE
    }

    /** A class in this execution. */
    private static final class State {
        final Origin origin;
        final @Nullable Cell progress;
        long knownToThreads;
        boolean running;
        boolean failed;

        State(CheckedClass type, boolean shares) {
            origin = shares ? Origin.UNKNOWN : new Origin(null, 0, type, 0);
            progress = shares
                    ? Cell.modelling(type, "initializer", ValueType.REFERENCE, Progress.NOT_BEGUN, origin)
                    : null;
        }
    }

    private @Nullable State[] states = new State[32];
    private @Nullable Cell[] cells = new Cell[128];

    Cell cell(Strand strand, CheckedField field) {
        State state = initialize(strand, field.owner());
        if (field.id() >= cells.length) {
            cells = Arrays.copyOf(cells, field.id() * 2);
        }
        Cell cell = cells[field.id()];
        if (cell == null) {
            cell = Cell.ofField(null, field, state.origin);
            cells[field.id()] = cell;
        }
        return cell;
    }

    void ensureInitialized(Strand strand, CheckedClass type) {
        initialize(strand, type);
    }

    private State initialize(Strand strand, CheckedClass type) {
        if (type.id() >= states.length) {
            states = Arrays.copyOf(states, type.id() * 2);
        }
        State state = states[type.id()];
        if (state == null) {
            state = new State(type, strand.execution.setup.initializerShares(type));
            states[type.id()] = state;
        }
        long thread = 1L << strand.id();
        if ((state.knownToThreads & thread) == 0) {
            boolean first = state.knownToThreads == 0;
            state.knownToThreads |= thread;
            if (state.progress != null) {
                compete(strand, type, state, state.progress);
            } else if (first) {
                run(strand, type, state);
            }
        }
        CheckedClass user = strand.quietInitializer;
        if (state.running && user != null && user != type && user.canBeUsedFirst()) {
            throw foundSharing(strand, user); // a cycle, into which two threads could come from opposite sides
        }
        if (state.failed) {
            throw new NoClassDefFoundError("Could not initialize class " + type.name());
        }
        return state;
    }

    private void compete(Strand strand, CheckedClass type, State state, Cell progress) {
        if (strand.quietInitializer != null) {
            throw foundSharing(strand, strand.quietInitializer);
        }
        Rule claim = seen -> seen == Progress.NOT_BEGUN
                ? Progress.RUNNING
                : seen == Progress.DONE ? Rule.Answer.READ_ONLY : Rule.Answer.BLOCKED;
        strand.noteEffect();
        if (strand.perform(Request.access("await", progress, Mode.SYNC_ACQUIRE, claim)) == Progress.NOT_BEGUN) {
            try {
                run(strand, type, state);
            } finally {
                Strand.current().perform(Request.access("finish", progress, Mode.SYNC_RELEASE, seen -> Progress.DONE));
            }
        }
    }

    private void run(Strand strand, CheckedClass type, State state) {
        CheckedClass outer = strand.quietInitializer;
        int objectsCreated = strand.objectsCreated;
        boolean quiet = state.progress == null;
        if (quiet) {
            strand.quietInitializer = type;
            strand.objectsCreated = 0;
        }
        try {
            for (CheckedClass first : type.initializedFirst()) {
                initialize(strand, first);
            }
            state.running = true;
            type.runInitializer();
        } catch (InvocationTargetException e) {
            state.failed = true;
            throw e.getCause() instanceof Error error ? error : new ExceptionInInitializerError(e.getCause());
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("cannot initialize " + type.name(), e);
        } finally {
            state.running = false;
            if (quiet) {
                strand.quietInitializer = outer;
                strand.objectsCreated = objectsCreated;
            }
        }
    }

    static @Nullable Object performQuietly(Strand strand, Request request) {
        if (request.kind == Request.Kind.FENCE) {
            return null;
        }
        if (request.cell == null) {
            throw foundSharing(strand, Objects.requireNonNull(strand.quietInitializer));
        }
        Object seen = readQuietly(strand, request.cell);
        Object answer = Options.answer(request, Options.Path.NORMAL, seen);
        if (answer == Rule.Answer.BLOCKED) {
            throw foundSharing(strand, Objects.requireNonNull(strand.quietInitializer));
        }
        if (answer != Rule.Answer.READ_ONLY) {
            writeQuietly(strand, request.cell, answer);
            request.cell.show(answer);
        }
        return seen;
    }

    static @Nullable Object readQuietly(Strand strand, Cell cell) {
        if (cell.origin.initializer() != strand.quietInitializer) {
            if (cell.changed) {
                throw foundSharing(strand, Objects.requireNonNull(strand.quietInitializer));
            }
            cell.readByInitializer = strand.quietInitializer;
        }
        return cell.latestValue();
    }

    static void writeQuietly(Strand strand, Cell cell, @Nullable Object value) {
        if (cell.origin.initializer() != strand.quietInitializer) {
            throw foundSharing(strand, Objects.requireNonNull(strand.quietInitializer));
        }
        cell.initialize(value);
    }

    static Error foundSharing(Strand strand, CheckedClass type) {
        strand.execution.setup.sharingInitializers().add(type.name());
        return strand.execution.end(new Ending.Restart());
    }
}
