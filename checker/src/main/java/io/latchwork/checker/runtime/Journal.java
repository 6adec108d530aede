package io.latchwork.checker.runtime;

import io.latchwork.checker.memory.ExecutionGraph.Shape;
import io.latchwork.checker.memory.Mode;
import io.latchwork.checker.step.Move;
import io.latchwork.checker.step.Operation;
import io.latchwork.checker.step.Variable;
import io.latchwork.checker.step.Way;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What one thread has done since it first came to a loop, as far as the thread itself can tell. See {@code Loops}. */
final class Journal {
    private static final int MAX_ENTRIES = 1 << 16;

    /**
     * One access or fence.
     *
     * @param reply what the thread learned, or what a plain access read
     * @param shape what kind of event it was
     * @param accesses how many accesses the thread had made after it, if it is atomic
     */
    record Entry(
            Operation operation,
            @Nullable Cell cell,
            long expected,
            long operand,
            long reply,
            Shape shape,
            int accesses) {
        boolean isLike(Entry other) {
            return operation == other.operation
                    && cell == other.cell
                    && operand == other.operand
                    && reply == other.reply;
        }

        boolean isPlain() {
            return operation.kind == Operation.Kind.INSTANT;
        }

        /** The value that it left. */
        long after() {
            if (shape == Shape.WRITE) {
                return operand;
            }
            return shape == Shape.READ || cell == null ? reply : operation.rule.result(cell.type(), reply, operand);
        }
    }

    /** The conditional jumps on a spin counter that one turn has passed. */
    static final class Gates {
        /** Which they were and which way they went; 0 for none. */
        long signature;

        /** How many atomic entries the turn had at the first of them, and at the last. */
        int atomicsAtFirst;

        int atomicsAtLast;

        /** Whether the way that the last one went leads straight back to the head of the loop. */
        boolean retriesAtOnce;
    }

    final List<Entry> entries = new ArrayList<>();
    boolean inLoop;

    // Counters that only grow, but for the holds.
    int effects;
    int lockHolds;
    int clockReads;
    int atomics;
    int irregularities;
    int barriers;
    int timedWaits;

    /** How often it had read the clock when its last timed wait began. */
    int clockReadsAtWait;

    int racyAccesses;

    /** Whether no plain step has followed the last atomic one. */
    boolean endsWithAtomic;

    /** What {@code Loops} keeps between an unlock and the next. */
    @Nullable
    Object interlude;

    private List<Entry> toEcho = List.of();
    private int echoed;
    private @Nullable Gates echoGates;
    private long echoSignature;

    /** Says that the thread has done something that the next turn of its loop need not do in the same way. */
    void noteIrregularity() {
        irregularities++;
        toEcho = List.of();
    }

    void noteMode(Mode mode) {
        barriers += mode.isBarrier() ? 1 : 0;
        racyAccesses += mode == Mode.RACY ? 1 : 0;
    }

    void noteStepped() {
        endsWithAtomic = false;
    }

    void addPlain(Operation operation, Cell cell, long bits) {
        boolean write = operation == Operation.PLAIN_WRITE;
        endsWithAtomic &= !write;
        if (inLoop && cell.role() != Variable.Role.BOOKKEEPING) {
            add(
                    write
                            ? new Entry(operation, cell, 0, bits, 0, Shape.WRITE, 0)
                            : new Entry(operation, cell, 0, 0, bits, Shape.READ, 0));
        }
    }

    void addAtomic(Operation operation, @Nullable Cell cell, long expected, long operand, Move move, int accesses) {
        atomics++;
        endsWithAtomic = true;
        if (move.way() != Way.NORMAL) {
            irregularities++;
        } else if (inLoop) {
            Shape shape = Objects.requireNonNull(operation.rule.on(move.reply(), expected, operand));
            add(new Entry(operation, cell, expected, operand, move.reply(), shape, accesses));
        }
    }

    /**
     * Has the next turn get these replies again, without taking steps.
     *
     * @param gates if not null, they must have been passed in the way of {@code signature} first
     */
    void echoNextTurn(List<Entry> turn, @Nullable Gates gates, long signature) {
        toEcho = turn;
        echoed = 0;
        echoGates = gates;
        echoSignature = signature;
    }

    /** The entry that answers this request, or null if it has to be made. */
    @Nullable
    Entry echo(Operation operation, @Nullable Cell cell, long expected, long operand) {
        if (echoed >= toEcho.size()) {
            return null;
        }
        Entry entry = toEcho.get(echoed++);
        if (entry.operation != operation
                || entry.cell != cell
                || entry.expected != expected
                || entry.operand != operand
                || (echoGates != null && echoGates.signature != echoSignature)) {
            toEcho = List.of();
            return null;
        }
        atomics++;
        add(entry);
        return entry;
    }

    /** How many entries the present turn has had echoed. */
    int echoedEntries() {
        return toEcho.isEmpty() ? 0 : echoed;
    }

    private void add(Entry entry) {
        if (entries.size() == MAX_ENTRIES) {
            entries.clear();
            effects++; // voids the marks that point into what was dropped
        }
        entries.add(entry);
    }
}
