package io.latchwork.checker.runtime;

import io.latchwork.checker.program.CheckedField;
import io.latchwork.checker.program.ValueType;
import io.latchwork.checker.step.Variable;
import java.lang.reflect.Array;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** What the checker keeps beside one object. Its parts are made when first used. */
final class Shadow {
    private static final Cell[] NO_CELLS = {};

    final Object object;
    final Origin origin;

    /** Its monitor, which only {@code Monitors} looks into. */
    @Nullable
    Object monitor;

    /** What a model keeps about it, which is set before any other thread can have the object. */
    @Nullable
    Object note;

    private @Nullable Cell[] cells = NO_CELLS;
    private int fieldCount;
    private @Nullable Cell contents;
    private @Nullable Cell guardedPart;

    Shadow(Object object, Origin origin) {
        this.object = object;
        this.origin = origin;
    }

    @Nullable
    Cell field(CheckedField field) {
        for (int slot = 0; slot < fieldCount; slot++) {
            Cell cell = cells[slot];
            if (cell != null && cell.field() == field) {
                return cell;
            }
        }
        return null;
    }

    @Nullable
    Cell element(int index) {
        return cells == NO_CELLS ? null : cells[index];
    }

    Cell add(Cell cell) {
        if (cell.index() >= 0) {
            cells = cells == NO_CELLS ? new Cell[Array.getLength(object)] : cells;
            Arrays.fill(cells, cell.index(), cell.index() + cell.width(), cell);
        } else {
            cells = fieldCount < cells.length ? cells : Arrays.copyOf(cells, fieldCount * 2 + 4);
            cells[fieldCount++] = cell;
        }
        return cell;
    }

    /** All the state of an object whose class is not rewritten, as one variable. */
    Cell contents() {
        if (contents == null) {
            contents = Cell.modelling(object, "contents", ValueType.REFERENCE, Variable.Role.HIDDEN_STATE, origin);
        }
        return contents;
    }

    /** The state of such an object that is only ever used under its monitor. */
    Cell guardedPart() {
        if (guardedPart == null) {
            guardedPart =
                    Cell.modelling(object, "guarded part", ValueType.REFERENCE, Variable.Role.HIDDEN_STATE, origin);
        }
        return guardedPart;
    }
}
