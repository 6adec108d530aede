package io.latchwork.checker.step;

import io.latchwork.checker.memory.Location;
import io.latchwork.checker.program.ValueType;

/** A field, an array element or a piece of modelled state, under a name that is the same in every execution. */
public final class Variable {
    /** What the search needs to know of its purpose. */
    public enum Role {
        ORDINARY,
        FINAL_FIELD,
        INTERRUPT_FLAG,
        /** All the insides of an object whose class is not rewritten. */
        HIDDEN_STATE,
        /** A part of the simulated disk. Its values mean nothing to a reader. */
        DISK,
        /** A stand-in's own notes. They cannot race, and changing them is no progress for a loop. */
        BOOKKEEPING
    }

    /** Small, and unique in its {@link StepCache}. */
    public final int id;

    public final long key;

    /** The name of the object that it is part of. */
    public final long holder;

    /** Its place in that object if that is an array, or else -1. */
    public final int index;

    /** The lineage of the thread that made that object, and how many objects the thread had made before. */
    public final long creator;

    public final int serial;

    /** Such as {@code next}. */
    public final String name;

    /** Such as {@code Node.next}. */
    public final String kind;

    /** What it has in common with the variables that count as racy if it does: its field, or its array. */
    public final String family;

    public final ValueType type;
    public final Role role;

    /** Its accesses in the present execution. */
    public final Location location;

    /** What the running Java knows of a variable. */
    public interface Source {
        long key();

        long holderName();

        int index();

        long creator();

        int serial();

        String name();

        String kind();

        String family();

        ValueType type();

        Role role();

        /** Asked before any step has written it. */
        long latestBits();
    }

    Variable(int id, Source source) {
        this.id = id;
        key = source.key();
        holder = source.holderName();
        index = source.index();
        creator = source.creator();
        serial = source.serial();
        name = source.name();
        kind = source.kind();
        family = source.family();
        type = source.type();
        role = source.role();
        location = new Location(source.latestBits());
    }

    /** The value that is last in modification order. */
    public long latest() {
        return location.latest().value();
    }
}
