package io.latchwork.checker.execution;

import io.latchwork.checker.memory.Event;
import io.latchwork.checker.memory.ExecutionGraph;
import io.latchwork.checker.memory.ExecutionGraph.Shape;
import io.latchwork.checker.memory.Location;
import io.latchwork.checker.memory.Mode;
import io.latchwork.checker.step.Fluke;
import io.latchwork.checker.step.Operation;
import io.latchwork.checker.step.Step;
import io.latchwork.checker.step.Variable;
import io.latchwork.checker.step.Way;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The ways in which a thread's request can be met now. An option of an access is the position in modification order of
 * the write that it reads or follows, together with a {@link Way}. Other options are numbered from 0.
 */
public final class Options {
    /** For a thread none of whose options have been tried: older than even the initial values. */
    public static final int ALL_WRITES = -1;

    /** The option by which a timed wait expires late. It is never listed; see {@link Standstill#dueTimeouts}. */
    public static final int TIMEOUT = 999_999_999;

    private static final Way[] WAYS = {Way.NORMAL, Way.FLUKE, Way.INTERRUPT};
    private static final int[] NONE = {};
    private static final int[] ONLY_ONE = {0};

    private final ExecutionGraph graph;
    private final List<Action> actions;
    private final Timeouts timeouts;
    private int[] found = new int[16];
    private int count;

    Options(ExecutionGraph graph, List<Action> actions, Timeouts timeouts) {
        this.graph = graph;
        this.actions = actions;
        this.timeouts = timeouts;
    }

    /** Every consistent option, likeliest first, leaving out reads of writes whose stamp is at most the one given. */
    public int[] of(ThreadState thread, int newerThan) {
        return list(thread, newerThan, false);
    }

    /** The options in which volatile accesses take effect in the order in which they are scheduled. */
    public int[] inScheduleOrder(ThreadState thread) {
        return list(thread, ALL_WRITES, true);
    }

    /** Whether the option is one that is consistent whatever else happens: no fluke, and no stale value. */
    public static boolean isStraightforward(Step request, int option) {
        Way way = way(option);
        return !request.isAccess()
                || way == Way.TIMEOUT
                || (way != Way.FLUKE
                        && position(option) == request.variable(way).location.writeCount() - 1);
    }

    /** The write that an access reads or follows. */
    public static Event base(Step access, int option) {
        Location location = access.variable(way(option)).location;
        return option == TIMEOUT ? location.latest() : location.write(position(option));
    }

    public static Way way(int option) {
        return option == TIMEOUT ? Way.TIMEOUT : WAYS[option % WAYS.length];
    }

    public static int position(int option) {
        return option / WAYS.length;
    }

    /** The option by which an access reads the latest write. */
    static int newest(Step access) {
        return (access.variable().location.writeCount() - 1) * WAYS.length;
    }

    private int[] list(ThreadState thread, int newerThan, boolean scheduleIsScOrder) {
        Step request = thread.next;
        if (request.operation == Operation.CHOOSE || request.operation == Operation.PICK_CASE) {
            return IntStream.range(0, (int) request.operand).toArray();
        }
        if (request.operation == Operation.READ_CLOCK && thread.hasLeft(Fluke.CLOCK_JUMP)) {
            return new int[] {0, 1};
        }
        if (!request.isAccess()) {
            return ONLY_ONE;
        }
        count = 0;
        collect(thread, Way.NORMAL, newerThan, scheduleIsScOrder);
        if (request.interruptFlag() != null) {
            collect(thread, Way.INTERRUPT, newerThan, scheduleIsScOrder);
        }
        Fluke fluke = request.operation.fluke;
        if (fluke != null && thread.hasLeft(fluke)) {
            collect(thread, Way.FLUKE, newerThan, scheduleIsScOrder);
        }
        return count == 0 ? NONE : Arrays.copyOf(found, count);
    }

    @SuppressWarnings("EnumOrdinal") // an option is part of the replay format, so the order of the ways is fixed
    private void collect(ThreadState thread, Way way, int newerThan, boolean scheduleIsScOrder) {
        Step access = thread.next;
        Location location = access.variable(way).location;
        boolean isRacyRead = access.mode == Mode.RACY && !access.isStore();
        int oldest = isRacyRead
                ? location.oldestVisibleToRacyRead(thread.history)
                : location.oldestVisible(thread.history, access.isStore());
        boolean behindScWrite = false;
        for (int position = location.writeCount() - 1; position >= oldest; position--) {
            Event base = location.write(position);
            Shape shape = base.stamp() > newerThan ? access.shape(way, base.value()) : null;
            if (shape != null && !(isRacyRead && location.isHidden(position, thread.history))) {
                Mode mode = access.mode(way, shape);
                if (!(behindScWrite && mode.isSequentiallyConsistent())
                        && graph.allows(thread.history, location, shape, mode, base)) {
                    found = count < found.length ? found : Arrays.copyOf(found, count * 2);
                    found[count++] = position * WAYS.length + way.ordinal();
                }
            }
            behindScWrite |= scheduleIsScOrder && base.mode().isSequentiallyConsistent();
            if (position > oldest && hidesOlderWrites(base, thread, access.variable(way))) {
                break;
            }
        }
    }

    /** Whether the write is visible for another reason than happens-before: a late timeout since, or a final field. */
    private boolean hidesOlderWrites(Event write, ThreadState thread, Variable variable) {
        if (write.stamp() <= timeouts.lastStamp() && thread.next.mode != Mode.RACY) {
            return true;
        }
        if (write.mode() != Mode.RACY) {
            return false;
        }
        Event here = graph.addMark(thread.history);
        boolean frozen = FinalFields.guarantee(actions, write, variable, here);
        graph.remove(here);
        return frozen;
    }
}
