package io.latchwork.checker.schedule;

import io.latchwork.checker.memory.Clock;
import io.latchwork.checker.memory.Event;
import io.latchwork.checker.memory.Location;
import io.latchwork.checker.memory.Mode;
import io.latchwork.checker.program.CheckedField;
import io.latchwork.checker.program.ValueType;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads and writes of cells. An atomic one is a request; a plain one happens at once and is checked for a race. */
public final class Accesses {
    /** The fields in which the JDK's maps cache their views, and on which readers therefore race. */
    private static final Set<String> VIEW_CACHES = Set.of(
            "keySet", "values", "entrySet", "navigableKeySet", "descendingMap", "entrySetView", "navigableKeySetView");

    private Accesses() {}

    /** Leaves the value read in the real variable too. */
    public static @Nullable Object read(Strand strand, Cell cell, Mode mode) {
        Mode effective = effective(cell, mode);
        if (effective == Mode.PLAIN) {
            return readPlain(strand, cell);
        }
        return strand.perform(Request.access("read", cell, effective, Rule.READ));
    }

    /** Leaves it to the caller to write the real variable. */
    static void record(Strand strand, Cell cell, Mode mode, @Nullable Object value) {
        Mode effective = effective(cell, mode);
        if (effective != Mode.PLAIN) {
            strand.perform(Request.store("write", cell, effective, value));
        } else if (strand.quietInitializer != null) {
            Statics.writeQuietly(strand, cell, value);
        } else {
            strand.journal.add(cell, cell.latestValue(), value, null, true);
            Location.Race race = cell.writePlain(strand.history, value);
            if (strand.execution.trace != null) {
                strand.execution.trace.plain(strand, cell, true);
            }
            recorded(strand, cell, true, race);
        }
    }

    public static void write(Strand strand, Cell cell, Mode mode, @Nullable Object value) {
        record(strand, cell, mode, value);
        cell.show(value);
    }

    static Mode modeOf(CheckedField field) {
        return field.isVolatile() ? Mode.VOLATILE : Mode.PLAIN;
    }

    /** What follows every access, atomic or plain. */
    static void recorded(Strand strand, Cell cell, boolean write, Location.@Nullable Race race) {
        if (race != null) {
            throw raced(strand, cell, race);
        }
        if (cell.becomesContendedBy(strand.id(), write)) {
            strand.execution.setup.contended().add(cell.kind());
        }
        if (write) {
            cell.changed = true;
            if (cell.readByInitializer != null) {
                throw Statics.foundSharing(strand, cell.readByInitializer);
            }
        }
    }

    /** The JDK's intended races lean on orderings that hardware has and RC11 lacks, so they count as volatile. */
    private static Mode effective(Cell cell, Mode mode) {
        CheckedField field = cell.field();
        if (mode != Mode.PLAIN || field == null || !field.isRaceAllowed()) {
            return mode;
        }
        return field.owner().name().startsWith("java.util.concurrent.") ? Mode.VOLATILE : Mode.OPAQUE;
    }

    private static @Nullable Object readPlain(Strand strand, Cell cell) {
        Object value = cell.latestValue();
        if (cell.hasAtomicAccesses()) {
            cell.show(value);
        }
        if (strand.quietInitializer != null) {
            return Statics.readQuietly(strand, cell);
        }
        strand.journal.add(cell, value, value, null, false);
        Location.Race race = cell.readPlain(strand.history, frozenBefore(strand, cell));
        if (strand.execution.trace != null) {
            strand.execution.trace.plain(strand, cell, false);
        }
        recorded(strand, cell, false, race);
        return value;
    }

    /**
     * Java's rule for final fields: a thread that comes by an object only after its constructor has ended sees what
     * was written by then to its final fields, and to whatever it goes on to reach through them.
     */
    private static Clock frozenBefore(Strand strand, Cell cell) {
        Object holder = cell.holder();
        if (holder == null) {
            return Clock.ZERO;
        }
        Shadow shadow = strand.execution.heap.of(holder);
        Clock frozen = shadow.frozenFor(strand);
        Event freeze = shadow.freeze;
        CheckedField field = cell.field();
        if (freeze != null && field != null && field.isFinal()) {
            if (!strand.history.knows(freeze) && strand.history.dependsOn(freeze)) {
                frozen = frozen.join(freeze.happensBefore());
            }
        }
        Object value = cell.latestValue();
        if (frozen != Clock.ZERO && value != null && cell.type() == ValueType.REFERENCE) {
            strand.execution.heap.of(value).reachedThroughFinalField(strand, frozen);
        }
        return frozen;
    }

    private static Error raced(Strand strand, Cell cell, Location.Race race) {
        CheckedField field = cell.field();
        if (field == null || field.isRaceAllowed() || !isMeantToRace(field)) {
            return strand.execution.end(new Ending.Raced(strand, cell, race));
        }
        field.setRaceAllowed(true);
        strand.execution.setup.intendedJdkRaces().add(field.qualifiedName());
        return strand.execution.end(new Ending.Restart());
    }

    private static boolean isMeantToRace(CheckedField field) {
        String owner = field.owner().name();
        if (owner.startsWith("java.util.concurrent.")) {
            // An atomic's value is plain only where the user chose getPlain or setPlain.
            return !field.isVolatile() || !owner.startsWith("java.util.concurrent.atomic.Atomic");
        }
        return owner.startsWith("java.util.") && VIEW_CACHES.contains(field.name());
    }
}
