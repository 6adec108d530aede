package io.latchwork.checker.runtime;

import io.latchwork.checker.memory.Mode;
import io.latchwork.checker.program.CheckedField;
import io.latchwork.checker.step.Operation;
import org.jspecify.annotations.Nullable;

/** Reads and writes of cells. An atomic one is a request; a plain one happens at once. */
public final class Accesses {
    private Accesses() {}

    /** A plain read leaves the value in the real variable too. */
    public static @Nullable Object read(Strand strand, Cell cell, Mode mode) {
        Mode effective = effective(strand, cell, mode);
        if (effective != Mode.PLAIN) {
            return cell.decode(strand.perform(Operation.READ, cell, effective, 0, 0));
        }
        loadPlain(strand, cell);
        return cell.latestValue();
    }

    /** Reads for an instruction that takes the value from the real variable. */
    static void load(Strand strand, Cell cell, Mode mode) {
        Mode effective = effective(strand, cell, mode);
        if (effective == Mode.PLAIN) {
            loadPlain(strand, cell);
        } else {
            cell.show(read(strand, cell, effective));
        }
    }

    private static void loadPlain(Strand strand, Cell cell) {
        strand.readPlain(cell);
        if (cell.realValueMayDiffer) {
            cell.show(cell.latestValue());
        }
    }

    /** Leaves it to the caller to write the real variable. */
    static void record(Strand strand, Cell cell, Mode mode, @Nullable Object value) {
        Mode effective = effective(strand, cell, mode);
        if (effective == Mode.PLAIN) {
            strand.writePlain(cell, value);
        } else {
            strand.perform(Operation.WRITE, cell, effective, 0, strand.bits(cell, value));
        }
    }

    public static void write(Strand strand, Cell cell, Mode mode, @Nullable Object value) {
        record(strand, cell, mode, value);
        cell.show(value);
    }

    static Mode modeOf(CheckedField field) {
        return field.isVolatile() ? Mode.VOLATILE : Mode.PLAIN;
    }

    private static Mode effective(Strand strand, Cell cell, Mode mode) {
        if (mode != Mode.PLAIN) {
            return mode;
        }
        CheckedField field = cell.field();
        if (field != null && field.isRaceAllowed()) {
            return Mode.OPAQUE;
        }
        Setup setup = strand.run.setup();
        return !setup.racy.isEmpty() && !cell.constant && cell.isRacy(setup) ? Mode.RACY : Mode.PLAIN;
    }
}
