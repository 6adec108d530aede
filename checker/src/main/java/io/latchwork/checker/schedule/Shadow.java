package io.latchwork.checker.schedule;

import io.latchwork.checker.memory.Clock;
import io.latchwork.checker.memory.Event;
import io.latchwork.checker.program.CheckedField;
import io.latchwork.checker.program.ValueType;
import java.lang.reflect.Array;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** What the checker keeps beside one object. Its parts are made when first used. */
final class Shadow {
    private static final Cell[] NO_CELLS = {};

    final Object object;
    Origin origin;

    /** The end of its constructor, if it has final fields. */
    @Nullable
    Event freeze;

    private @Nullable Cell[] cells = NO_CELLS;
    private @Nullable Cell contents;
    private @Nullable WaitSet monitor;

    /** For each thread that reached it through a final field: what was written before that field froze. */
    private Clock @Nullable [] frozenFor;

    Shadow(Object object, Origin origin) {
        this.object = object;
        this.origin = origin;
    }

    Cell field(CheckedField field) {
        int slot = 0;
        for (; slot < cells.length; slot++) {
            Cell cell = cells[slot];
            if (cell == null) {
                break;
            }
            if (cell.field() == field) {
                return cell;
            }
        }
        if (slot == cells.length) {
            cells = Arrays.copyOf(cells, slot * 2 + 4);
        }
        Cell cell = Cell.ofField(object, field, origin);
        cells[slot] = cell;
        return cell;
    }

    Cell element(int index) {
        if (cells == NO_CELLS) {
            cells = new Cell[Array.getLength(object)];
        }
        Cell cell = cells[index];
        if (cell == null) {
            cell = Cell.ofElement(object, index, origin);
            cells[index] = cell;
        }
        return cell;
    }

    /** All the state of an object whose class is not rewritten, as one variable. */
    Cell contents() {
        if (contents == null) {
            contents = Cell.modelling(object, "contents", ValueType.REFERENCE, null, origin);
        }
        return contents;
    }

    WaitSet monitor() {
        if (monitor == null) {
            monitor = new WaitSet(new Mutex(object, "monitor", origin), false);
        }
        return monitor;
    }

    Clock frozenFor(Strand reader) {
        return frozenFor == null ? Clock.ZERO : frozenFor[reader.id()];
    }

    void reachedThroughFinalField(Strand reader, Clock frozen) {
        if (frozenFor == null) {
            frozenFor = new Clock[Execution.MAX_THREADS];
            Arrays.fill(frozenFor, Clock.ZERO);
        }
        frozenFor[reader.id()] = frozenFor[reader.id()].join(frozen);
    }
}
