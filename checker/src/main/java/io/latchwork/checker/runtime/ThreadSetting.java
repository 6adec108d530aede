package io.latchwork.checker.runtime;

import io.latchwork.checker.memory.Mode;
import io.latchwork.checker.step.Fact;
import org.jspecify.annotations.Nullable;

/**
 * A thread's name, priority or the like. Most scenarios never change one while other threads run, and then reading it
 * takes no step. Otherwise it is a shared variable, on which races are allowed.
 */
public final class ThreadSetting {
    private static final Fact CHANGES = Fact.of(Fact.Kind.THREAD_SETTINGS_CHANGE);

    private final Cell cell;
    private final Mode mode;

    ThreadSetting(Cell cell, Mode mode) {
        this.cell = cell;
        this.mode = mode;
    }

    public @Nullable Object get() {
        Strand strand = Strand.current();
        return strand.knows(CHANGES) ? Accesses.read(strand, cell, mode) : latest();
    }

    public void set(@Nullable Object value) {
        Strand strand = Strand.current();
        if (!strand.alone) {
            strand.require(CHANGES);
        }
        Accesses.write(strand, cell, mode, value);
    }

    @Nullable
    Object latest() {
        return cell.latestValue();
    }
}
