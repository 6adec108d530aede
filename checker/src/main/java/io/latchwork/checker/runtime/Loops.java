package io.latchwork.checker.runtime;

import io.latchwork.checker.memory.ExecutionGraph.Shape;
import io.latchwork.checker.memory.Mode;
import io.latchwork.checker.step.Bits;
import io.latchwork.checker.step.Fact;
import io.latchwork.checker.step.Operation;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the loops that are really waits. A thread that comes back to the head of a loop with the same live locals, and
 * knows of no change that it has made, announces a {@link Operation#TURN}. The search, which sees the graph, then
 * decides whether the turn was indeed fruitless, and if so stops the thread there.
 *
 * <p>A bounded spin changes a counter as well. If that counter only decides when the spinning ends, the turns in between
 * can be left out of any execution, and put back as copies of one. So the first such turn is <em>folded</em>: the later
 * ones get the same replies without taking steps. That holds only if every turn that counts is like this. The first that
 * is not makes the search begin again with the loop unfolded.
 */
final class Loops {
    /** While the scenario's thread is alone, a loop that looks like a wait is given this many turns to end. */
    private static final int MAX_TURNS_ALONE = 4_096;

    /** What passes when a loop only watches the clock: a second, then 18 minutes, 13 days and two years. */
    private static final long[] LEAPS = {1L << 30, 1L << 40, 1L << 50, 1L << 56};

    /** With late timeouts, leaps double from a quarter of a millisecond, so that a deadline is not passed by much. */
    private static final long[] LATE_LEAPS =
            LongStream.rangeClosed(18, 56).map(bits -> 1L << bits).toArray();

    private static final int TURNS_TO_OWN_DEADLINE = 3;

    /** The thread's state at the head of a loop. The loop's method keeps the last one in a local. */
    private static final class Mark {
        final @Nullable Object[] locals;
        final Journal.Gates gates = new Journal.Gates();
        final int position;
        final int effects;
        final int lockHolds;
        final int clockReads;
        final int atomics;
        final int irregularities;
        final int barriers;
        final int timedWaits;
        final int racyAccesses;
        final int objectsCreated;
        final boolean alone;

        /** The number of the first access of the turn that begins here, or of the folded turn that it copies. */
        int firstAccess;

        boolean isCopy;
        int turn;
        int leaps;

        /** The mark of the last turn whose number was a power of two, to find cycles of several turns (Brent). */
        @Nullable
        Mark anchor;

        Mark(Strand strand, @Nullable Object[] locals) {
            Journal journal = strand.journal;
            this.locals = locals;
            position = journal.entries.size();
            effects = journal.effects;
            lockHolds = journal.lockHolds;
            clockReads = journal.clockReads;
            atomics = journal.atomics;
            irregularities = journal.irregularities;
            timedWaits = journal.timedWaits;
            barriers = journal.barriers;
            racyAccesses = journal.racyAccesses;
            objectsCreated = strand.objectsCreated;
            alone = strand.takesNoSteps();
            firstAccess = strand.accesses;
        }
    }

    /** A fruitless turn that let go of a lock at entry {@code release} and took it back before {@code end}. */
    private record Interlude(Mark start, int release, int end) {}

    private Loops() {}

    /**
     * Takes the mark that this call returned on the loop's previous turn, or null.
     *
     * @param locals the live locals, of which the last {@code counters} only decide when a spin ends
     */
    static Object atHead(Strand strand, @Nullable Object previous, @Nullable Object[] locals, int counters, long loop) {
        Mark last = (Mark) previous;
        if (last != null && last.alone) {
            if (strand.alone && last.turn > MAX_TURNS_ALONE && repeatedMark(last, locals) != null) {
                strand.stopBeingAlone();
            }
            return next(strand, last, locals);
        }
        Mark repeated = last == null ? null : repeatedMark(last, locals);
        int leaps = last == null ? 0 : last.leaps;
        boolean isLate = strand.run.setup().manner.lateTimeouts();
        List<Journal.Entry> folded = null;
        boolean isFruitless = repeated != null && mayBeFruitless(strand, repeated);
        if (repeated != null && isFruitless) {
            leaps += waitForNewsOrTime(strand, repeated, leaps) ? 1 : 0;
        } else if (last != null
                && last.gates.signature != 0
                && !sameLocals(last.locals, locals, locals.length - counters, locals.length)) {
            folded = fold(strand, last, sameLocals(last.locals, locals, 0, locals.length - counters), loop);
        }
        Mark mark = next(strand, last, locals);
        mark.leaps = isFruitless || !isLate ? leaps : 0;
        if (last != null && folded != null) {
            mark.firstAccess = last.firstAccess;
            mark.isCopy = true;
            mark.anchor = null;
            boolean gatesComeFirst = last.gates.atomicsAtLast == 0;
            strand.journal.echoNextTurn(folded, gatesComeFirst ? mark.gates : null, last.gates.signature);
        }
        return mark;
    }

    /**
     * A loop that reads the clock may be waiting for the time to pass. If no amount of that helps, it is like any other.
     * Returns whether time was given its chance.
     */
    private static boolean waitForNewsOrTime(Strand strand, Mark mark, int leaps) {
        boolean isLate = strand.run.setup().manner.lateTimeouts();
        long[] series = isLate ? LATE_LEAPS : LEAPS;
        long leap = mark.clockReads != strand.journal.clockReads && leaps < series.length
                ? series[leaps]
                : VirtualTime.FOREVER;
        if (isLate
                && leap < VirtualTime.FOREVER
                && mark.timedWaits != strand.journal.timedWaits
                && leaps < TURNS_TO_OWN_DEADLINE) {
            return true; // its own wait may have taken it to its deadline
        }
        boolean passes = (!isLate && leap < VirtualTime.FOREVER) || announceTurn(strand, mark, leap);
        if (passes) {
            strand.tell(Operation.PASS_TIME, leap, null);
        }
        return passes;
    }

    /** Notes that a jump on a counter has gone the way that the code stands for. Its sign says if that retries at once. */
    static void atGate(Strand strand, Object previous, int code) {
        Mark mark = (Mark) previous;
        Journal.Gates gates = mark.gates;
        gates.atomicsAtLast = strand.journal.atomics - mark.atomics;
        gates.atomicsAtFirst = gates.signature == 0 ? gates.atomicsAtLast : gates.atomicsAtFirst;
        gates.signature = Bits.mix(gates.signature, code);
        gates.retriesAtOnce = code < 0;
    }

    /**
     * A loop like {@code while (!ready) wait(10)} must stop where it has let go of the lock, not at its head. The
     * thread is in the same state there as last time if it has seen the same values since the head.
     */
    static void afterUnlock(Strand strand) {
        Journal journal = strand.journal;
        if (strand.takesNoSteps()) {
            return;
        }
        Object before = journal.interlude;
        journal.interlude = null;
        if (before instanceof Interlude last
                && last.start.effects == journal.effects
                && seesTheSameAgain(journal, last)) {
            strand.ask(
                    Operation.TURN,
                    last.start.objectsCreated,
                    journal.entries.get(last.release).accesses());
        }
    }

    private static boolean seesTheSameAgain(Journal journal, Interlude last) {
        int length = last.release + 1 - last.start.position;
        if (journal.entries.size() - last.end != length) {
            return false;
        }
        for (int i = 0; i < length; i++) {
            if (!journal.entries.get(last.start.position + i).isLike(journal.entries.get(last.end + i))) {
                return false;
            }
        }
        return true;
    }

    private static Mark next(Strand strand, @Nullable Mark last, @Nullable Object[] locals) {
        strand.journal.inLoop |= !strand.takesNoSteps();
        Mark mark = new Mark(strand, locals);
        if (last != null && last.alone == mark.alone) {
            mark.turn = last.turn + 1;
            mark.anchor = Integer.bitCount(mark.turn) == 1 ? last : last.anchor;
        }
        return mark;
    }

    private static @Nullable Mark repeatedMark(Mark last, @Nullable Object[] locals) {
        if (sameLocals(last.locals, locals, 0, locals.length)) {
            return last;
        }
        Mark anchor = last.anchor;
        return anchor != null && sameLocals(anchor.locals, locals, 0, locals.length) ? anchor : null;
    }

    /** Returns whether the late timeout, if there is one, has ended the wait. */
    private static boolean announceTurn(Strand strand, Mark mark, long timeout) {
        Journal journal = strand.journal;
        boolean onlyReads = true;
        for (int i = mark.position; i < journal.entries.size(); i++) {
            Journal.Entry entry = journal.entries.get(i);
            boolean isLockOrUnlock = entry.operation() == Operation.LOCK || entry.operation() == Operation.TRY_LOCK;
            if (isLockOrUnlock && entry.shape() == Shape.UPDATE) {
                onlyReads = false;
                break;
            }
            if (entry.operation() == Operation.UNLOCK) {
                if (timeout < VirtualTime.FOREVER) {
                    return true;
                }
                journal.interlude = new Interlude(mark, i, journal.entries.size());
                return false;
            }
            onlyReads &= entry.shape() == Shape.READ && entry.cell() != null;
        }
        boolean hoists = journal.barriers == mark.barriers && journal.racyAccesses != mark.racyAccesses;
        boolean idle = onlyReads
                && !hoists
                && journal.atomics == mark.atomics + 1
                && journal.endsWithAtomic
                && journal.irregularities == mark.irregularities
                && (!mark.isCopy || journal.echoedEntries() == 1);
        strand.arm(timeout);
        return strand.ask(
                        idle ? Operation.IDLE_TURN : Operation.TURN,
                        hoists ? Mode.RACY : Mode.OPAQUE,
                        mark.objectsCreated,
                        mark.firstAccess)
                != 0;
    }

    /** False if the thread knows that it has left something changed. Whether others saw a change is not for it to say. */
    private static boolean mayBeFruitless(Strand strand, Mark mark) {
        Journal journal = strand.journal;
        if (mark.effects != journal.effects || mark.lockHolds != journal.lockHolds) {
            return false;
        }
        List<Journal.Entry> turn = journal.entries.subList(mark.position, journal.entries.size());
        Set<Cell> judged = null;
        for (Journal.Entry entry : turn) {
            Cell cell = entry.cell();
            if (cell == null
                    || entry.shape() == Shape.READ
                    || (cell.creator() == strand.lineage && cell.serial() >= mark.objectsCreated)) {
                continue;
            }
            judged = judged == null ? new HashSet<>() : judged;
            if (judged.add(cell) && isLeftChanged(cell, turn)) {
                return false;
            }
        }
        return true;
    }

    private static boolean isLeftChanged(Cell cell, List<Journal.Entry> turn) {
        long found = 0;
        long present = 0;
        long net = 0;
        boolean begun = false;
        boolean written = false;
        for (Journal.Entry entry : turn) {
            if (entry.cell() != cell) {
                continue;
            }
            boolean blind = entry.shape() == Shape.WRITE;
            if (blind && !begun) {
                return false; // it does not know what it overwrote
            }
            long before = blind ? present : entry.reply();
            present = entry.after();
            found = written ? found : before;
            written |= entry.shape() != Shape.READ;
            net += present - before;
            begun = true;
        }
        return net != 0 && lastWritten(cell, turn) != found;
    }

    private static long lastWritten(Cell cell, List<Journal.Entry> turn) {
        long last = 0;
        for (Journal.Entry entry : turn) {
            last = entry.cell() == cell && entry.shape() != Shape.READ ? entry.after() : last;
        }
        return last;
    }

    /** Returns the atomic entries of a turn that has moved a counter, if the next turn is to be a copy of it. */
    private static @Nullable List<Journal.Entry> fold(Strand strand, Mark mark, boolean sameOtherLocals, long loop) {
        Setup setup = strand.run.setup();
        Journal journal = strand.journal;
        long phase = Bits.mix(loop, mark.gates.signature);
        List<Journal.Entry> turn = sameOtherLocals ? foldableEntries(journal, mark) : null;
        if (turn == null) {
            setup.notFoldable.add(phase);
            return null;
        }
        Fact unfolded = Setup.unfolded(phase);
        if (strand.knows(unfolded)) {
            return null;
        }
        setup.folded.add(phase);
        if (mark.isCopy && journal.echoedEntries() == turn.size()) {
            journal.entries.subList(mark.position, journal.entries.size()).clear();
        } else {
            strand.tell(Operation.FOLD, mark.firstAccess, unfolded);
        }
        return turn;
    }

    /** The turn must change nothing, and read either all before its gates or all after them. */
    private static @Nullable List<Journal.Entry> foldableEntries(Journal journal, Mark mark) {
        int atomics = journal.atomics - mark.atomics;
        Journal.Gates gates = mark.gates;
        boolean oneSide = gates.atomicsAtLast == 0 || (gates.atomicsAtFirst == atomics && gates.retriesAtOnce);
        if (atomics == 0
                || !oneSide
                || mark.effects != journal.effects
                || mark.irregularities != journal.irregularities) {
            return null;
        }
        List<Journal.Entry> turn = new ArrayList<>();
        for (Journal.Entry entry : journal.entries.subList(mark.position, journal.entries.size())) {
            if (entry.shape() == Shape.WRITE || entry.after() != entry.reply()) {
                return null;
            }
            if (!entry.isPlain()) {
                turn.add(entry);
            }
        }
        return turn;
    }

    private static boolean sameLocals(@Nullable Object[] before, @Nullable Object[] now, int from, int to) {
        for (int i = from; i < to; i++) {
            Object value = now[i];
            if (value != before[i] && !(Values.isSelfContained(value) && value.equals(before[i]))) {
                return false;
            }
        }
        return true;
    }
}
