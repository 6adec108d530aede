package io.latchwork.checker.schedule;

import io.latchwork.checker.memory.Event;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds the loops that are really waits. A thread that comes back to the head of a loop with the same live locals,
 * having changed nothing, has done nothing that leaving out that turn would not do too; so it stops there.
 */
final class Journal {
    private static final int MAX_ENTRIES = 1 << 16;

    /** One access, with the value that it found and the one that it left. */
    record Entry(
            Cell cell,
            @Nullable Object before,
            @Nullable Object after,
            @Nullable Event event,
            boolean write,
            int handovers) {}

    /**
     * The thread's state at the head of a loop. The loop's method keeps the last one in a local.
     *
     * @param anchor the mark of the last turn whose number was a power of two, to find cycles of several turns (Brent)
     */
    private record Mark(
            int position,
            int effects,
            int lockHolds,
            int flukes,
            int clockReads,
            int objectsCreated,
            List<@Nullable Object> locals, int turn, @Nullable Mark anchor) {}

    /** A fruitless turn that let go of a lock at entry {@code release} and took it back before {@code end}. */
    private record Interlude(Mark start, int release, int end) {}

    private final Strand strand;
    private final List<Entry> entries = new ArrayList<>();
    private boolean inLoop;
    private @Nullable Interlude interlude;
    int effects;
    int lockHolds;
    int flukes;
    int clockReads;

    Journal(Strand strand) {
        this.strand = strand;
    }

    void add(Cell cell, @Nullable Object before, @Nullable Object after, @Nullable Event event, boolean write) {
        if (cell.lastUser != strand) {
            cell.lastUser = strand;
            cell.handovers++;
        }
        if (inLoop) {
            if (entries.size() == MAX_ENTRIES) {
                entries.clear();
                effects++; // voids the marks that point into what was dropped
            }
            entries.add(new Entry(cell, before, after, event, write, cell.handovers));
        }
    }

    /** Takes the mark that this call returned on the loop's previous turn, or null. */
    Object atLoopHead(@Nullable Object previous, List<@Nullable Object> locals) {
        inLoop = true;
        Mark last = (Mark) previous;
        Mark anchor = last == null ? null : last.anchor;
        Mark mark = last != null && anchor != null && sameLocals(anchor.locals, locals) && !sameLocals(last.locals, locals) ? anchor : last;
        if (mark != null && mark.effects == effects && mark.lockHolds == lockHolds) {
            boolean sameState = sameLocals(mark.locals, locals);
            if (mark.clockReads != clockReads) {
                // It may be waiting for the time to pass. If no amount of that helps, it is like any other loop.
                sameState &= iteration(mark, mark.position).isErasable()
                        && !strand.time().leap();
            }
            if (sameState) {
                waitIfFruitless(mark);
            }
        }
        int turns = last == null ? 0 : last.turn;
        return new Mark(entries.size(), effects, lockHolds, flukes, clockReads, strand.objectsCreated, locals, turns + 1, Integer.bitCount(turns) == 1 ? last : anchor);
    }

    /**
     * A loop like {@code while (!ready) wait(10)} must stop where it has let go of the lock, not at its head. The
     * thread is in the same state there as last time if it has seen the same values since the head.
     */
    void afterUnlock() {
        Interlude last = interlude;
        interlude = null;
        if (last == null || last.start.effects != effects) {
            return;
        }
        int length = last.release + 1 - last.start.position;
        if (entries.size() - last.end != length) {
            return;
        }
        for (int i = 0; i < length; i++) {
            Entry then = entries.get(last.start.position + i);
            Entry now = entries.get(last.end + i);
            if (then.cell != now.cell || !now.cell.type().same(then.before, now.before)) {
                return;
            }
        }
        spinIfErasable(iteration(last.start, last.release + 1));
    }

    private void waitIfFruitless(Mark mark) {
        for (int i = mark.position; i < entries.size(); i++) {
            Entry entry = entries.get(i);
            if (entry.cell.isMutex && entry.write) {
                if (entry.after == null) {
                    interlude = new Interlude(mark, i, entries.size());
                    return;
                }
                break;
            }
        }
        spinIfErasable(iteration(mark, mark.position));
    }

    private void spinIfErasable(Iteration turn) {
        if (turn.isErasable()) {
            turn.noteWhetherStale();
            strand.perform(Request.spin(turn));
        }
    }

    /** Leaves out the objects made during the turn: if one has escaped, so has a write to an older one. */
    private Iteration iteration(Mark mark, int from) {
        List<Entry> turn = new ArrayList<>();
        for (Entry entry : entries.subList(from, entries.size())) {
            Origin origin = entry.cell.origin;
            if (origin.creator() != strand || origin.serial() < mark.objectsCreated) {
                turn.add(entry);
            }
        }
        return new Iteration(turn, flukes != mark.flukes);
    }

    private static boolean sameLocals(List<@Nullable Object> before, List<@Nullable Object> now) {
        for (int i = 0; i < now.size(); i++) {
            Object value = now.get(i);
            if (value != before.get(i) && !(Values.isSelfContained(value) && value.equals(before.get(i)))) {
                return false;
            }
        }
        return true;
    }
}
