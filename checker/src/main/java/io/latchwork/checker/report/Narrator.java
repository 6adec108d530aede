package io.latchwork.checker.report;

import io.latchwork.checker.CounterExample;
import io.latchwork.checker.CounterExample.Kind;
import io.latchwork.checker.disk.DiskCall;
import io.latchwork.checker.execution.Action;
import io.latchwork.checker.execution.Ending;
import io.latchwork.checker.execution.Execution;
import io.latchwork.checker.execution.ThreadState;
import io.latchwork.checker.memory.Event;
import io.latchwork.checker.memory.Mode;
import io.latchwork.checker.runtime.Cell;
import io.latchwork.checker.runtime.ThreadFacts;
import io.latchwork.checker.runtime.Trace;
import io.latchwork.checker.step.Cue;
import io.latchwork.checker.step.Fluke;
import io.latchwork.checker.step.Operation;
import io.latchwork.checker.step.Step;
import io.latchwork.checker.step.Variable;
import io.latchwork.checker.step.Way;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Makes a {@link CounterExample} of a traced execution that failed. */
public final class Narrator {
    /** The remarks that are worth a line although they touch no variable. */
    private static final Set<Operation> REMARKS =
            EnumSet.of(Operation.FENCE, Operation.SPAWN, Operation.EXPIRE, Operation.READ_CLOCK, Operation.RETURN);

    /** A start is told by the step that follows it, and an end by the join that sees it. */
    private static final Set<Operation> UNTOLD = EnumSet.of(Operation.START, Operation.END);

    private static final Set<Operation> TRIES = EnumSet.of(
            Operation.COMPARE_AND_SET,
            Operation.WEAK_COMPARE_AND_SET,
            Operation.COMPARE_AND_EXCHANGE,
            Operation.TRY_LOCK,
            Operation.TRY_ACQUIRE);

    private final Execution execution;
    private final Trace trace;
    private final Viewpoint viewpoint;
    private final Labels labels;

    /** The call of a library that each step is to be folded into, by the step's number. */
    private final Map<Integer, LibraryCall> libraryCalls = new HashMap<>();

    private final Set<Event> racing = new HashSet<>();

    private Narrator(Execution execution, Trace trace, Viewpoint viewpoint) {
        this.execution = execution;
        this.trace = trace;
        this.viewpoint = viewpoint;
        this.labels = new Labels(new Routes(execution, trace, viewpoint));
    }

    public static CounterExample tell(Execution execution, Trace trace, Ending.Failure failure, Viewpoint viewpoint) {
        return new Narrator(execution, trace, viewpoint).tell(failure);
    }

    /** Only these steps, with nothing said of a failure. */
    public static CounterExample tellOnly(List<Action> chosen, Execution execution, Trace trace, Viewpoint viewpoint) {
        Narrator narrator = new Narrator(execution, trace, viewpoint);
        List<Action> told = StoryOrder.of(execution, narrator.worthTelling(chosen), (earlier, later) -> false);
        List<String> threads = execution.threads().stream()
                .map(thread -> narrator.name(thread.id))
                .toList();
        return new CounterExample(Kind.EXCEPTION, "", List.of(), threads, narrator.number(told));
    }

    public static Kind kindOf(Ending.Failure failure) {
        if (failure instanceof Ending.Stuck stuck) {
            return stuck.spinning() ? Kind.LIVELOCK : Kind.DEADLOCK;
        }
        return failure instanceof Ending.Raced ? Kind.DATA_RACE : Kind.EXCEPTION;
    }

    private CounterExample tell(Ending.Failure failure) {
        if (failure instanceof Ending.Raced race) {
            Collections.addAll(racing, race.earlier(), race.later());
        }
        List<CounterExample.Step> unfolded = number(
                failure instanceof Ending.Unexplained calls
                        ? StoryOrder.of(execution, worthTelling(calls.order()), calls.mustPrecede())
                        : StoryOrder.of(execution, worthTelling(execution.actions()), (earlier, later) -> false));
        List<CounterExample.Step> steps = Folding.fold(unfolded, libraryCalls);
        List<String> threads =
                execution.threads().stream().map(thread -> name(thread.id)).toList();
        Kind kind = kindOf(failure);
        if (failure instanceof Ending.Raced race) {
            List<String> accesses = unfolded.stream()
                    .filter(CounterExample.Step::racing)
                    .map(step -> threads.get(step.thread()) + ": " + Lanes.describe(step)
                            + at(step.source(), libraryCalls.get(step.number())))
                    .toList();
            Cell cell = trace.cellOf(race.variable());
            String variable = cell.field() == null ? labels.withType(cell) : cell.kind();
            return new CounterExample(kind, "data race on " + variable, accesses, threads, steps);
        }
        if (failure instanceof Ending.Unexplained calls) {
            return new CounterExample(kind, calls.summary(), List.of(), threads, steps);
        }
        if (failure instanceof Ending.Thrown thrown) {
            String summary = name(thrown.thread()) + " threw "
                    + thrown.description().lines().findFirst().orElse("");
            return new CounterExample(kind, summary, Stacks.print(trace.thrown(), viewpoint), threads, steps);
        }
        List<ThreadState> stuck = ((Ending.Stuck) failure)
                .threads().stream().map(execution::thread).toList();
        List<String> culprits = stuck.stream()
                .filter(thread -> thread.next().operation != Operation.JOIN)
                .map(thread -> name(thread.id))
                .toList();
        String summary = (kind == Kind.LIVELOCK ? "livelock: " : "deadlock: ")
                + (culprits.isEmpty() ? "the threads" : String.join(", ", culprits)) + " can never go on";
        return new CounterExample(
                kind, summary, stuck.stream().map(this::waitOf).toList(), threads, steps);
    }

    /** Leaves out what only one thread touches, and what does not change once there is a second. */
    private List<Action> worthTelling(List<Action> actions) {
        Map<Variable, Integer> firstUsers = new HashMap<>();
        Set<Variable> shared = new HashSet<>();
        Set<Variable> changing = new HashSet<>();
        boolean alone = true;
        for (Action action : execution.actions()) {
            alone &= action.step.operation != Operation.SPAWN;
            if (action.isAccess()) {
                Variable variable = action.variable();
                if (firstUsers.computeIfAbsent(variable, key -> action.thread) != action.thread) {
                    shared.add(variable);
                }
                if (action.writes() && !alone && variable.role != Variable.Role.FINAL_FIELD) {
                    changing.add(variable);
                }
            }
        }
        shared.retainAll(changing);
        return actions.stream()
                .filter(action -> action.isAccess()
                        ? isWorthTelling(action, shared.contains(action.variable()))
                        : REMARKS.contains(action.step.operation)
                                || !callOf(action).isEmpty())
                .toList();
    }

    private boolean isWorthTelling(Action access, boolean sharedAndChanging) {
        Operation operation = access.step.operation;
        Variable variable = access.variable();
        if (variable.role == Variable.Role.BOOKKEEPING || (variable.name.equals("started") && !isVariable(variable))) {
            return false;
        }
        if (variable.role == Variable.Role.DISK) {
            return access.step.detail instanceof DiskCall;
        }
        if (!isVariable(variable) && trace.cellOf(variable).holder() instanceof Throwable) {
            return racing.contains(access.event()); // making an exception locks it and fills it in
        }
        boolean synchronizes =
                !isVariable(variable) && !access.isPlain() && (access.writes() || operation.fluke == Fluke.WAKE_UP);
        return racing.contains(access.event()) || sharedAndChanging || synchronizes;
    }

    private List<CounterExample.Step> number(List<Action> story) {
        List<CounterExample.Step> steps = new ArrayList<>();
        Map<Event, Integer> numbers = new HashMap<>();
        Map<Variable, Integer> newestTold = new HashMap<>();
        for (Action action : story) {
            if (UNTOLD.contains(action.step.operation)) {
                continue;
            }
            if (!action.isAccess() || action.step.detail instanceof DiskCall) {
                add(steps, remark(action, steps.size() + 1), action);
                continue;
            }
            Event event = action.event();
            Event source = event.source();
            OptionalInt staleFrom = source != null
                            && !action.isPlain()
                            && source.position() < newestTold.getOrDefault(action.variable(), 0)
                    ? OptionalInt.of(numbers.getOrDefault(source, 0))
                    : OptionalInt.empty();
            if (event.writes()) {
                numbers.put(event, steps.size() + 1);
                newestTold.merge(action.variable(), event.position(), Math::max);
            }
            boolean readsAgain = !event.writes()
                    && !racing.contains(event)
                    && !steps.isEmpty()
                    && access(action, steps.size(), staleFrom).equals(steps.get(steps.size() - 1));
            if (!readsAgain) {
                add(steps, access(action, steps.size() + 1, staleFrom), action);
            }
        }
        return steps;
    }

    private void add(List<CounterExample.Step> steps, CounterExample.Step told, Action action) {
        steps.add(told);
        boolean standsOut = action.step.operation == Operation.SPAWN || action.step.detail instanceof DiskCall;
        LibraryCall call = standsOut ? null : callAround(action.step);
        if (call != null) {
            libraryCalls.put(told.number(), call);
        }
    }

    private @Nullable LibraryCall callAround(Step step) {
        return viewpoint.unfolds ? null : LibraryCall.of(trace.stackOf(step), viewpoint);
    }

    private CounterExample.Step remark(Action action, int number) {
        Step step = action.step;
        String verb = switch (step.operation) {
            case SPAWN -> "start";
            case READ_CLOCK -> "the clock jumps ahead";
            case FENCE -> fenceName(step.mode);
            default -> step.detail instanceof DiskCall call ? call.describe() : step.operation.verb;
        };
        String subject = callOf(action)
                + execution.threads().stream()
                        .filter(thread -> thread.spawnedBy == action)
                        .map(thread -> name(thread.id))
                        .collect(Collectors.joining());
        return new CounterExample.Step(
                number, action.thread, verb, subject, "", "", "", trace.sourceOf(step), OptionalInt.empty(), false);
    }

    /** The call that the step begins, or the result with which it returns. Empty for other steps. */
    private String callOf(Action action) {
        if (action.step.detail instanceof Cue cue) {
            return cue.describeIn(execution.pickedCase());
        }
        return action.step.operation == Operation.RETURN ? String.valueOf(action.step.detail) : "";
    }

    private CounterExample.Step access(Action action, int number, OptionalInt staleFrom) {
        Operation operation = action.step.operation;
        Variable variable = action.variable();
        Cell cell = trace.cellOf(variable);
        Event event = action.event();
        String verb = (!event.writes() && TRIES.contains(operation) ? "failed " : "")
                + operation.verb
                + (action.way == Way.FLUKE ? " (spurious)" : "");
        String location = subject(operation, action.way, cell);
        boolean showsValues = variable.role != Variable.Role.HIDDEN_STATE
                && (cell.isVariable() || cell.holdsCount() || operation.verb.equals("read"));
        Event source = event.source();
        return new CounterExample.Step(
                number,
                action.thread,
                verb,
                location,
                cell.isVariable() || action.isPlain() ? event.mode().label() : "",
                showsValues && source != null ? value(variable, source.value()) : "",
                showsValues && event.writes() ? value(variable, event.value()) : "",
                trace.sourceOf(action.step),
                staleFrom,
                racing.contains(event));
    }

    /** "lock Account#1" and "unpark Thread-1" say more than the names of the cells behind them. */
    private String subject(Operation operation, Way way, Cell cell) {
        if (cell.isVariable() || Set.of("read", "write", "clear").contains(operation.verb)) {
            return labels.of(cell);
        }
        return operation.verb.equals("park") || way == Way.INTERRUPT ? "" : labels.value(cell.holder());
    }

    private String waitOf(ThreadState thread) {
        Step request = thread.next();
        String where = at(trace.sourceOf(request), callAround(request));
        if (thread.isSpinning()) {
            String watched = thread.turn().accesses().stream()
                    .map(Action::variable)
                    .distinct()
                    .filter(variable ->
                            variable.role != Variable.Role.FINAL_FIELD && variable.role != Variable.Role.BOOKKEEPING)
                    .map(this::withValue)
                    .collect(Collectors.joining(", "));
            return name(thread.id) + " spins for ever" + (watched.isEmpty() ? "" : " on " + watched) + where;
        }
        Variable variable = request.variable();
        String holder = labels.value(trace.cellOf(variable).holder());
        ThreadFacts facts = trace.thread(thread.id);
        Object blocker = facts == null ? null : facts.blocker();
        String what = switch (request.operation) {
            case PARK ->
                "is parked" + (blocker == null ? "" : " on " + labels.value(blocker)) + " and waits for an unpark";
            case WAIT -> "waits to be notified on " + holder;
            case JOIN -> "waits for " + holder + " to end";
            case SLEEP -> "sleeps for ever";
            case LOCK -> "waits to lock " + holder + ", which " + value(variable, variable.latest()) + " holds";
            default -> "waits on " + withValue(variable);
        };
        return name(thread.id) + " " + what + where;
    }

    private boolean isVariable(Variable variable) {
        return trace.cellOf(variable).isVariable();
    }

    private String withValue(Variable variable) {
        return labels.of(trace.cellOf(variable)) + " = " + value(variable, variable.latest());
    }

    private String value(Variable variable, long bits) {
        return labels.valueIn(trace.cellOf(variable), trace.valueOf(variable, bits));
    }

    private String name(int thread) {
        ThreadFacts facts = trace.thread(thread);
        return facts == null ? "main" : facts.nameForReport();
    }

    private static String fenceName(Mode mode) {
        return switch (mode) {
            case ACQUIRE -> "acquireFence";
            case RELEASE -> "releaseFence";
            case LOAD_LOAD -> "loadLoadFence";
            case STORE_STORE -> "storeStoreFence";
            default -> "fullFence";
        };
    }

    private static String at(String source, @Nullable LibraryCall call) {
        String place = call == null || call.source().isEmpty() ? source : call.source();
        return (call == null ? "" : " in " + call.method()) + (place.isEmpty() ? "" : " at " + place);
    }
}
