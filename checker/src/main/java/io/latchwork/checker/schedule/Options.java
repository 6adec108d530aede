package io.latchwork.checker.schedule;

import io.latchwork.checker.memory.Event;
import io.latchwork.checker.memory.ExecutionGraph.Shape;
import io.latchwork.checker.memory.Mode;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The ways in which a thread's request can be met now. An option for a store or an access is the position in
 * modification order of the write that it follows or reads, and a {@link Path}. Others are numbered from 0.
 */
public final class Options {
    /** How an access ends. */
    enum Path {
        NORMAL,
        FLUKE,
        INTERRUPT
    }

    /** For a thread none of whose options have been tried: older than even the initial values. */
    public static final int ALL_WRITES = -1;

    private static final Path[] PATHS = Path.values();
    private static final int[] NONE = {};

    private final Strand strand;
    private final Request request;
    private final int newerThan;
    private final boolean scheduleIsScOrder;
    private int[] found = NONE;

    private Options(Strand strand, int newerThan, boolean scheduleIsScOrder) {
        this.strand = strand;
        this.request = strand.request();
        this.newerThan = newerThan;
        this.scheduleIsScOrder = scheduleIsScOrder;
    }

    /** Every consistent option, likeliest first, leaving out reads of writes whose stamp is at most the one given. */
    public static int[] of(Strand strand, int newerThan) {
        return new Options(strand, newerThan, false).list();
    }

    /** The options in which volatile accesses take effect in the order in which they are scheduled. */
    public static int[] inScheduleOrder(Strand strand) {
        return new Options(strand, ALL_WRITES, true).list();
    }

    /** Whether the option is one that is consistent whatever else happens: no fluke, and no stale value. */
    public static boolean isStraightforward(Request request, int option) {
        return request.cell == null
                || (path(option) != Path.FLUKE
                        && position(option)
                                == cell(request, path(option)).writes().size() - 1);
    }

    /** The write that a store or an access follows or reads. */
    public static Event base(Request request, int option) {
        return cell(request, path(option)).writes().get(position(option));
    }

    public static int pathNumber(int option) {
        return option % PATHS.length;
    }

    static int position(int option) {
        return option / PATHS.length;
    }

    static Path path(int option) {
        return PATHS[option % PATHS.length];
    }

    static Cell cell(Request request, Path path) {
        return path == Path.INTERRUPT ? Objects.requireNonNull(request.interruptFlag) : request.cell();
    }

    /** The value written on this path, or a {@link Rule.Answer}. */
    static @Nullable Object answer(Request request, Path path, @Nullable Object seen) {
        if (request.kind == Request.Kind.STORE) {
            return request.operand;
        }
        return switch (path) {
            case NORMAL -> request.rule.on(seen);
            case FLUKE -> request.flukeRule.on(seen);
            case INTERRUPT -> Objects.equals(seen, true) ? Rule.Answer.READ_ONLY : Rule.Answer.BLOCKED;
        };
    }

    static Shape shape(Request request, @Nullable Object answer) {
        if (request.kind == Request.Kind.STORE) {
            return Shape.WRITE;
        }
        return answer == Rule.Answer.READ_ONLY ? Shape.READ : Shape.UPDATE;
    }

    static Mode mode(Request request, Path path, Shape shape) {
        if (path == Path.INTERRUPT) {
            return Mode.SYNC_ACQUIRE;
        }
        return shape == Shape.READ ? request.readOnlyMode : request.mode;
    }

    private int[] list() {
        if (request.cell == null) {
            found = new int[request.choices];
            Arrays.setAll(found, option -> option);
            return found;
        }
        collect(Path.NORMAL);
        if (request.interruptFlag != null) {
            collect(Path.INTERRUPT);
        }
        if (request.fluke != null && strand.hasLeft(request.fluke)) {
            collect(Path.FLUKE);
        }
        return found;
    }

    @SuppressWarnings("EnumOrdinal") // an option is part of the replay format, so the order of the paths is fixed
    private void collect(Path path) {
        Cell cell = cell(request, path);
        List<Event> writes = cell.writes();
        int oldest = cell.oldestVisible(strand.history);
        boolean behindScWrite = false;
        for (int position = writes.size() - 1; position >= oldest; position--) {
            Event base = writes.get(position);
            Object answer = base.stamp() > newerThan ? answer(request, path, base.value()) : Rule.Answer.BLOCKED;
            if (answer != Rule.Answer.BLOCKED) {
                Shape shape = shape(request, answer);
                Mode mode = mode(request, path, shape);
                if (!(behindScWrite && mode.isSequentiallyConsistent())
                        && strand.execution.graph.allows(strand.history, cell, shape, mode, base)) {
                    found = Arrays.copyOf(found, found.length + 1);
                    found[found.length - 1] = position * PATHS.length + path.ordinal();
                }
            }
            behindScWrite |= scheduleIsScOrder && base.mode().isSequentiallyConsistent();
        }
    }
}
