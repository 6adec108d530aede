package io.latchwork.checker.schedule;

import io.latchwork.checker.memory.Event;
import io.latchwork.checker.program.CheckedField;
import io.latchwork.checker.program.ValueType;
import io.latchwork.checker.schedule.Journal.Entry;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One turn of a loop that left its thread's locals as they were. */
public final class Iteration {
    /** A cell that the turn has changed and not yet put back. */
    private record Change(@Nullable Object original, Entry last) {}

    private final List<Entry> entries;
    private final boolean usedFluke;
    private boolean staleFromTheStart;

    Iteration(List<Entry> entries, boolean usedFluke) {
        this.entries = entries;
        this.usedFluke = usedFluke;
    }

    /**
     * Whether the execution would be just as possible without this turn: it put back whatever it changed, and nobody
     * saw or came between. Later events can make this false, and the thread must then go on.
     */
    public boolean isErasable() {
        IdentityHashMap<Cell, Change> changes = new IdentityHashMap<>(4);
        for (Entry entry : entries) {
            if (!entry.write()) {
                continue;
            }
            Change change = changes.remove(entry.cell());
            if (change != null && !follows(change.last(), entry)) {
                return false;
            }
            Object original = change != null ? change.original() : overwritten(entry);
            if (!entry.cell().type().same(original, entry.after())) {
                if (entry.event() != null && entry.event().isReadByAnotherThread()) {
                    return false;
                }
                changes.put(entry.cell(), new Change(original, entry));
            }
        }
        return changes.isEmpty();
    }

    /** Whether the turn saw the latest values when it ended, and one of them has changed since. */
    public boolean hasNews() {
        return !staleFromTheStart && isStale();
    }

    /** Whether the turn was out of date as it ended, so that schedules without it cover whatever follows. */
    public boolean wasStale() {
        return staleFromTheStart;
    }

    /** Whether nothing that happens later can race with the turn or see it. */
    public boolean leavesNoTrace() {
        return entries.stream().noneMatch(entry -> changes(entry) || canRace(entry));
    }

    /** Whether the turn changes nothing, and after this event of it does nothing that could race. */
    public boolean isSettledBy(Event last) {
        for (int i = entries.size() - 1; i >= 0; i--) {
            Entry entry = entries.get(i);
            if (entry.event() != null || canRace(entry)) {
                return entry.event() == last && entries.stream().noneMatch(Iteration::changes);
            }
        }
        return false;
    }

    /** The cells that it looks at. */
    public List<Cell> cells() {
        return entries.stream().map(Entry::cell).distinct().toList();
    }

    void noteWhetherStale() {
        staleFromTheStart = usedFluke || isStale();
    }

    /** Whether the thread itself undid all that it changed, whatever others saw or did meanwhile. */
    boolean undoesItsChanges() {
        IdentityHashMap<Cell, List<Entry>> byCell = new IdentityHashMap<>(4);
        for (Entry entry : entries) {
            if (changes(entry)) {
                byCell.computeIfAbsent(entry.cell(), cell -> new ArrayList<>()).add(entry);
            }
        }
        return !byCell.isEmpty() && byCell.values().stream().allMatch(Iteration::cancelOut);
    }

    /**
     * Whether turns of several threads, which see each other's changes, can be followed by the same turns for ever:
     * their writes are the last ones, leave the values that they found, and no read is older than those.
     */
    static boolean repeatTogether(List<Iteration> turns) {
        List<Entry> atomic = turns.stream()
                .flatMap(turn -> turn.entries.stream())
                .filter(entry -> entry.event() != null)
                .toList();
        for (Entry entry : atomic) {
            Cell cell = entry.cell();
            long written = atomic.stream()
                    .filter(other -> other.cell() == cell && other.write())
                    .count();
            Event found = cell.writes().get(cell.writes().size() - 1 - (int) written);
            Event event = Objects.requireNonNull(entry.event());
            int base = event.source() != null ? event.source().position() : event.position() - 1;
            if (base < found.position() || !cell.type().same(found.value(), cell.latestValue())) {
                return false;
            }
        }
        return turns.stream()
                .allMatch(turn -> new Iteration(
                                turn.entries.stream()
                                        .filter(entry -> entry.event() == null)
                                        .toList(),
                                turn.usedFluke)
                        .repeatsForEver());
    }

    /** Whether, with nothing more written, every further turn would be this one again. */
    boolean repeatsForEver() {
        return !usedFluke && isErasable() && !isStale();
    }

    /** Whether this turn briefly changes something that another thread only waits for. */
    boolean mayRelease(Request other) {
        for (Entry entry : entries) {
            Cell cell = entry.cell();
            if (changes(entry) && (other.reads(cell) || (other.iteration != null && other.iteration.watches(cell)))) {
                return true;
            }
        }
        return false;
    }

    private boolean watches(Cell cell) {
        List<Entry> ofCell =
                entries.stream().filter(entry -> entry.cell() == cell).toList();
        return !ofCell.isEmpty() && ofCell.stream().noneMatch(Iteration::changes);
    }

    private boolean isStale() {
        IdentityHashMap<Cell, Entry> ownWrites = new IdentityHashMap<>(4);
        for (Entry entry : entries) {
            Entry own = ownWrites.get(entry.cell());
            if (!entry.cell()
                    .type()
                    .same(
                            entry.before(),
                            own != null ? own.after() : entry.cell().latestValue())) {
                return true;
            }
            if (entry.write()) {
                ownWrites.put(entry.cell(), entry);
            }
        }
        return false;
    }

    private static boolean cancelOut(List<Entry> changes) {
        ValueType type = changes.get(0).cell().type();
        if (type.same(changes.get(0).before(), changes.get(changes.size() - 1).after())) {
            return true;
        }
        return (type == ValueType.INT || type == ValueType.LONG)
                && changes.stream()
                                .mapToLong(entry -> ValueType.toLong(entry.after()) - ValueType.toLong(entry.before()))
                                .sum()
                        == 0;
    }

    private static boolean canRace(Entry entry) {
        CheckedField field = entry.cell().field();
        return entry.event() == null && (field == null || !field.isFinal());
    }

    private static boolean changes(Entry entry) {
        return !entry.cell().type().same(entry.before(), entry.after());
    }

    /** A store's predecessor in modification order can change after the store is made. */
    private static @Nullable Object overwritten(Entry write) {
        Event event = write.event();
        return event == null
                ? write.before()
                : write.cell().writes().get(event.position() - 1).value();
    }

    private static boolean follows(Entry earlier, Entry later) {
        Event first = earlier.event();
        Event second = later.event();
        return (first != null && second != null)
                ? second.position() == first.position() + 1
                : earlier.handovers() == later.handovers();
    }
}
