package io.latchwork.checker.runtime;

import io.latchwork.checker.memory.Mode;
import io.latchwork.checker.program.CheckedClass;
import io.latchwork.checker.program.CheckedField;
import io.latchwork.checker.program.ValueType;
import io.latchwork.checker.step.Bits;
import io.latchwork.checker.step.Fact;
import io.latchwork.checker.step.Operation;
import io.latchwork.checker.step.Variable;
import java.lang.reflect.InvocationTargetException;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;

/**
 * Static fields and class initialization, which every run does again unless it has a {@link Memo}.
 *
 * <p>Most initializers touch only what they create, so it does not matter which thread runs one. They run quietly: with
 * no steps, and what they write counts as an initial value. One that turns out to touch anything shared restarts the
 * search, and from then on threads compete to run it as they would for a lock.
 */
final class Statics {
    private static final long NOT_BEGUN = 0;
    private static final long RUNNING = 1;
    private static final long DONE = 2;

    private Statics() {}

    static Cell cell(Strand strand, CheckedField field) {
        ClassStates.State state = initialize(strand, field.owner());
        ClassStates classes = strand.run.classes();
        Cell cell = classes.cell(field);
        if (cell != null) {
            return cell;
        }
        Function<CheckedField, Cell> make =
                first -> strand.run.shadows().filled(Cell.ofField(null, field, state.origin), field.initialValue());
        Memo memo = state.origin.memo();
        return classes.add(field, memo == null ? make.apply(field) : memo.statics.computeIfAbsent(field, make));
    }

    static ClassStates.State initialize(Strand strand, CheckedClass type) {
        ClassStates.State state = strand.run.classes().state(type);
        state = state != null ? state : meet(strand, type);
        CheckedClass user = strand.alone ? null : strand.initializer;
        if (user != null && user != type) {
            if (state.progress != null || (state.running && user.canBeUsedFirst())) {
                throw strand.foundSharing(user); // or a cycle, into which two threads could come from opposite sides
            }
            List<CheckedClass> uses =
                    Objects.requireNonNull(strand.run.classes().state(user)).uses;
            if (!uses.contains(type)) {
                uses.add(type);
            }
        }
        long thread = 1L << strand.id();
        if ((state.knownToThreads & thread) == 0) {
            boolean first = state.knownToThreads == 0;
            state.knownToThreads |= thread;
            if (state.progress != null) {
                compete(strand, type, state, state.progress);
            } else if (first) {
                runOrTakeOver(strand, type, state);
                state.knownToThreads = strand.alone ? -1 : state.knownToThreads;
            }
        }
        if (user == null && (state.reliedOnByThreads & thread) == 0 && !strand.alone) {
            relyOn(strand, type, state);
        }
        if (state.failed) {
            throw new NoClassDefFoundError(Strand.INITIALIZER_FAILED + type.name());
        }
        return state;
    }

    /** The state of a class that the run has not used before. */
    private static ClassStates.State meet(Strand strand, CheckedClass type) {
        Memos memos = strand.run.memos();
        Memo kept = memos.of(type);
        if (kept != null) {
            return strand.run
                    .classes()
                    .add(type, Objects.requireNonNull(kept.classes.get(type)).again());
        }
        boolean shares = strand.knows(sharing(type));
        if (shares) {
            memos.spoil();
        }
        Memo begun = shares ? null : memos.begin(strand, type);
        Memo memo = begun != null || !strand.alone ? begun : memos.recording;
        Origin origin = new Origin(Bits.mix(-1, type.id()), Origin.NOBODY, 0, shares ? null : type, 0, false, memo);
        Cell progress =
                shares ? Cell.modelling(type, "initializer", ValueType.BYTE, Variable.Role.ORDINARY, origin) : null;
        ClassStates.State state = strand.run.classes().add(type, new ClassStates.State(origin, progress));
        if (memo != null) {
            memo.classes.put(type, state);
        }
        return state;
    }

    private static void runOrTakeOver(Strand strand, CheckedClass type, ClassStates.State state) {
        Memo memo = state.origin.memo();
        if (memo == null || memo.type != type) {
            run(strand, type, state);
        } else if (memo.isKept) {
            takeOver(strand, memo, state);
        } else {
            boolean returned = false;
            try {
                run(strand, type, state);
                returned = true;
            } finally {
                if (!strand.run.relay().isOver()) {
                    strand.run.memos().end(strand, memo, returned);
                }
            }
        }
    }

    private static void takeOver(Strand strand, Memo memo, ClassStates.State state) {
        memo.classes.forEach((nested, then) -> {
            if (nested != memo.type) {
                strand.run.classes().add(nested, then.again()).knownToThreads = -1;
            }
        });
        CheckedClass outer = strand.initializer;
        strand.initializer = memo.type;
        state.running = true;
        try {
            List.copyOf(state.uses).forEach(used -> initialize(strand, used));
        } finally {
            state.running = false;
            strand.initializer = outer;
        }
        strand.run.memos().apply(strand, memo);
    }

    /** Any thread that uses the class might have been the one to initialize it, so each vouches for what that read. */
    private static void relyOn(Strand strand, CheckedClass type, ClassStates.State state) {
        state.reliedOnByThreads |= 1L << strand.id();
        for (Cell read : state.reads) {
            strand.recorder.record(Operation.INITIALIZER_READ, Mode.PLAIN, read, 0, 0, sharing(type));
        }
        state.uses.forEach(used -> initialize(strand, used));
    }

    private static void compete(Strand strand, CheckedClass type, ClassStates.State state, Cell progress) {
        strand.noteEffect();
        if (strand.perform(Operation.CLAIM, progress, Mode.SYNC_ACQUIRE, NOT_BEGUN, RUNNING) == NOT_BEGUN) {
            try {
                run(strand, type, state);
            } finally {
                Strand.current().perform(Operation.SETTLE, progress, Mode.SYNC_RELEASE, 0, DONE);
            }
        }
    }

    private static void run(Strand strand, CheckedClass type, ClassStates.State state) {
        CheckedClass outer = strand.initializer;
        int objectsCreated = strand.objectsCreated;
        int namesAsked = strand.namesAsked;
        int effects = strand.journal.effects;
        int lockHolds = strand.journal.lockHolds;
        boolean quiet = state.progress == null && !strand.alone;
        if (state.progress == null) {
            strand.initializer = type;
        }
        if (quiet) {
            strand.objectsCreated = 0;
            strand.namesAsked = 0;
        }
        try {
            for (CheckedClass first : type.initializedFirst()) {
                initialize(strand, first);
            }
            state.running = true;
            type.runInitializer();
            if (strand.journal.lockHolds != lockHolds) {
                strand.noteThatItsIdentityMatters(); // the thread goes on with a lock
            }
        } catch (InvocationTargetException e) {
            if (quiet && !strand.run.relay().isOver()) {
                throw strand.foundSharing(type); // only the first thread to come gets this exception
            }
            state.failed = true;
            throw e.getCause() instanceof Error error ? error : new ExceptionInInitializerError(e.getCause());
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("cannot initialize " + type.name(), e);
        } finally {
            state.running = false;
            strand.initializer = outer;
            if (quiet) { // the thread must be left as if another had done this
                strand.objectsCreated = objectsCreated;
                strand.namesAsked = namesAsked;
                strand.journal.effects = effects;
            }
        }
    }

    private static Fact sharing(CheckedClass type) {
        return new Fact(Fact.Kind.SHARING_INITIALIZER, type.name());
    }
}
