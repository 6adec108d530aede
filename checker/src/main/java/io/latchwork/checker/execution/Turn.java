package io.latchwork.checker.execution;

import io.latchwork.checker.memory.Event;
import io.latchwork.checker.memory.Mode;
import io.latchwork.checker.program.ValueType;
import io.latchwork.checker.step.Variable;
import io.latchwork.checker.step.Way;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One turn of a loop that left its thread's locals as they were. If it changed nothing else, the loop is a wait. */
public final class Turn {
    private final List<Action> accesses;
    private final boolean usedFluke;
    private final boolean changesNothing;
    private final boolean staleFromTheStart;

    /** Whether it has no fence or synchronization, so that a compiler may make its plain reads once, before the loop. */
    private final boolean hoistsPlainReads;

    private final Timeouts timeouts;

    private Turn(List<Action> accesses, boolean usedFluke, boolean hoistsPlainReads, Timeouts timeouts) {
        this.hoistsPlainReads = hoistsPlainReads;
        this.timeouts = timeouts;
        this.accesses = accesses;
        this.usedFluke = usedFluke;
        boolean changes = false;
        for (Action access : accesses) {
            changes |= access.changes();
        }
        changesNothing = !changes;
        staleFromTheStart = usedFluke || isStale();
    }

    /** The turn that ends at the thread's next step, or null if it did something. */
    static @Nullable Turn ifFruitless(ThreadState thread, Timeouts timeouts) {
        List<Action> accesses = new ArrayList<>();
        List<Variable> ownNotes = new ArrayList<>();
        boolean usedFluke = false;
        for (int i = (int) thread.next.operand; i < thread.accesses.size(); i++) {
            Action access = thread.accesses.get(i);
            Variable variable = access.variable();
            usedFluke |= access.way == Way.FLUKE;
            // If an object made during the turn has escaped, so has a write to an older one.
            boolean isNew = variable.creator == thread.lineage && variable.serial >= thread.next.expected;
            if (variable.role == Variable.Role.BOOKKEEPING && access.writes()) {
                ownNotes.add(variable);
            } else if (!isNew) {
                accesses.add(access);
            }
        }
        // Changing a stand-in's notes is no progress. But one who only reads them, as notify does, can get news there.
        accesses.removeIf(access -> ownNotes.contains(access.variable()));
        Turn turn = new Turn(accesses, usedFluke, thread.next.mode == Mode.RACY, timeouts);
        return turn.isErasable() || turn.undoesItsChanges() ? turn : null;
    }

    /**
     * Whether the thread's accesses from this one on could be made again and again with the same results: after the
     * first atomic one, none brings news that could make an earlier one's value out of date.
     */
    static boolean canBeRepeated(ThreadState thread, int from) {
        Event first = null;
        for (Action access : thread.accesses.subList(from, thread.accesses.size())) {
            Event source = access.event().source();
            if (access.isPlain() || source == null) {
                continue;
            }
            if (first == null) {
                first = access.event();
            } else if (source != first.source() && source.thread() != thread.id && !source.happensBeforeOrIs(first)) {
                return false;
            }
        }
        return true;
    }

    /**
     * Whether the execution would be just as possible without this turn: it put back whatever it changed, and nobody
     * saw or came between. Later events can make this false, and the thread must then go on.
     */
    public boolean isErasable() {
        if (!accesses.isEmpty() && accesses.get(0).event().stamp() <= timeouts.lastStamp() && isStale()) {
            return false; // the news came only after a timeout, for which this thread had to be waiting
        }
        for (int i = 0; i < accesses.size(); i++) {
            Action write = accesses.get(i);
            if (write.writes() && overwritten(write) != write.after()) {
                return areChangesPutBackUnseen();
            }
        }
        return true;
    }

    /** Whether the turn saw the latest values when it ended, and one of them has changed since. */
    public boolean hasNews() {
        return !staleFromTheStart && isStale();
    }

    /** Whether the turn was out of date as it ended, so that schedules without it cover whatever follows. */
    public boolean wasStale() {
        return staleFromTheStart;
    }

    /** Whether a further turn would not be this one again, since it took a fluke or saw what is no longer there. */
    public boolean isOutOfDate() {
        return usedFluke || isStale();
    }

    /**
     * Whether nothing that happens later can see the turn or race with it. A plain access before its first atomic one
     * does not count, since whatever turn takes the place of this one begins with the same access.
     */
    public boolean leavesNoTrace() {
        boolean begun = false;
        for (int i = 0; i < accesses.size(); i++) {
            Action access = accesses.get(i);
            Variable.Role role = access.variable().role;
            if (access.isPlain() && begun && role != Variable.Role.FINAL_FIELD && role != Variable.Role.BOOKKEEPING) {
                return false;
            }
            begun |= !access.isPlain();
        }
        return changesNothing && isErasable();
    }

    public List<Action> accesses() {
        return accesses;
    }

    /** Whether, with nothing more written, every further turn would be this one again. */
    boolean repeatsForEver() {
        return isErasable() && !isOutOfDate();
    }

    /**
     * Whether turns of several threads, which see each other's changes, can be followed by the same turns for ever:
     * their writes are the last ones, leave the values that they found, and no read is older than those.
     */
    static boolean repeatTogether(List<Turn> turns) {
        List<Action> atomic = turns.stream()
                .flatMap(turn -> turn.accesses.stream())
                .filter(access -> !access.isPlain())
                .toList();
        for (Action access : atomic) {
            Variable variable = access.variable();
            long written = atomic.stream()
                    .filter(other -> other.variable() == variable && other.writes())
                    .count();
            Event found = variable.location.write(variable.location.writeCount() - 1 - (int) written);
            Event source = access.event().source();
            int base = source != null ? source.position() : access.event().position() - 1;
            if (base < found.position() || found.value() != variable.latest()) {
                return false;
            }
        }
        return turns.stream()
                .allMatch(turn -> new Turn(
                                turn.accesses.stream().filter(Action::isPlain).toList(),
                                turn.usedFluke,
                                false,
                                turn.timeouts)
                        .repeatsForEver());
    }

    /** Whether this turn briefly changes something that another thread only waits for. */
    boolean mayRelease(ThreadState other) {
        for (Action access : accesses) {
            Variable variable = access.variable();
            if (access.changes()
                    && (other.next.reads(variable) || (other.turn != null && other.turn.watches(variable)))) {
                return true;
            }
        }
        return false;
    }

    private boolean watches(Variable variable) {
        List<Action> there = accesses.stream()
                .filter(access -> access.variable() == variable)
                .toList();
        return !there.isEmpty() && there.stream().noneMatch(Action::changes);
    }

    private boolean areChangesPutBackUnseen() {
        record Change(long original, Action last) {}
        IdentityHashMap<Variable, Change> open = new IdentityHashMap<>(4);
        for (Action write : accesses) {
            if (!write.writes()) {
                continue;
            }
            Change change = open.remove(write.variable());
            if (change != null && !follows(change.last(), write)) {
                return false;
            }
            long original = change != null ? change.original() : overwritten(write);
            if (original != write.after()) {
                if (write.event().isReadByAnotherThread()) {
                    return false;
                }
                open.put(write.variable(), new Change(original, write));
            }
        }
        return open.isEmpty();
    }

    /** Whether the thread itself undid all that it changed, whatever others saw or did meanwhile. */
    private boolean undoesItsChanges() {
        IdentityHashMap<Variable, List<Action>> changes = new IdentityHashMap<>(4);
        for (Action access : accesses) {
            if (access.changes()) {
                changes.computeIfAbsent(access.variable(), variable -> new ArrayList<>())
                        .add(access);
            }
        }
        return !changes.isEmpty() && changes.values().stream().allMatch(Turn::cancelOut);
    }

    private boolean isStale() {
        for (int i = 0; i < accesses.size(); i++) {
            Action access = accesses.get(i);
            boolean isHoisted = hoistsPlainReads && access.step.mode == Mode.RACY && !access.writes();
            if (!isHoisted && access.before != presentValueAt(i)) {
                return true;
            }
        }
        return false;
    }

    /** What the access with this index would find if the turn began now. */
    private long presentValueAt(int index) {
        Variable variable = accesses.get(index).variable();
        for (int i = changesNothing ? -1 : index - 1; i >= 0; i--) {
            Action earlier = accesses.get(i);
            if (earlier.writes() && earlier.variable() == variable) {
                return earlier.after();
            }
        }
        return variable.latest();
    }

    private static boolean cancelOut(List<Action> changes) {
        if (changes.get(0).before == changes.get(changes.size() - 1).after()) {
            return true;
        }
        ValueType type = changes.get(0).variable().type;
        long net = changes.stream()
                .mapToLong(change -> change.after() - change.before)
                .sum();
        return (type == ValueType.INT || type == ValueType.LONG) && net == 0;
    }

    /** A store's predecessor in modification order can change after the store is made. */
    private static long overwritten(Action write) {
        return write.variable().location.write(write.event().position() - 1).value();
    }

    private static boolean follows(Action earlier, Action later) {
        return (earlier.isPlain() || later.isPlain())
                ? earlier.handovers == later.handovers
                : later.event().position() == earlier.event().position() + 1;
    }
}
