package io.latchwork.checker.report;

import io.latchwork.checker.CounterExample;
import io.latchwork.checker.CounterExample.Kind;
import io.latchwork.checker.memory.Event;
import io.latchwork.checker.memory.Mode;
import io.latchwork.checker.program.CheckedField;
import io.latchwork.checker.program.Names;
import io.latchwork.checker.schedule.Cell;
import io.latchwork.checker.schedule.Ending;
import io.latchwork.checker.schedule.Execution;
import io.latchwork.checker.schedule.Request;
import io.latchwork.checker.schedule.Strand;
import io.latchwork.checker.schedule.ThreadControl;
import io.latchwork.checker.schedule.Trace;
import io.latchwork.checker.schedule.Trace.Step;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Collectors;

/** Makes a {@link CounterExample} of a traced execution that failed. */
public final class Narrator {
    private static final int MAX_FRAMES = 6;

    private final Execution execution;
    private final Trace trace;
    private final Labels labels = new Labels();
    private final Set<Step> racing = Collections.newSetFromMap(new IdentityHashMap<>());

    private Narrator(Execution execution, Trace trace) {
        this.execution = execution;
        this.trace = trace;
    }

    public static CounterExample tell(Execution execution, Trace trace, Ending.Failure failure) {
        return new Narrator(execution, trace).tell(failure);
    }

    private CounterExample tell(Ending.Failure failure) {
        if (failure instanceof Ending.Raced race) {
            racing.add(lastAccess(
                    race.cell(), race.earlier().thread(), race.earlier().write()));
            racing.add(lastAccess(race.cell(), race.strand().id(), false));
        }
        List<CounterExample.Step> steps = number(StoryOrder.of(worthTelling()));
        List<String> threads = execution.strands().stream().map(Narrator::name).toList();
        if (failure instanceof Ending.Raced race) {
            List<String> accesses = steps.stream()
                    .filter(CounterExample.Step::racing)
                    .map(step -> threads.get(step.thread()) + ": " + Lanes.describe(step) + at(step.source()))
                    .toList();
            return new CounterExample(
                    Kind.DATA_RACE, "data race on " + variable(race.cell()), accesses, threads, steps);
        }
        if (failure instanceof Ending.Thrown thrown) {
            String summary = name(thrown.strand()) + " threw "
                    + thrown.description().lines().findFirst().orElse("");
            return new CounterExample(Kind.EXCEPTION, summary, stackOf(thrown), threads, steps);
        }
        List<Strand> stuck = ((Ending.Stuck) failure).strands();
        List<String> waits = stuck.stream().map(this::waitOf).toList();
        boolean spins = stuck.stream().anyMatch(strand -> strand.request().kind() == Request.Kind.SPIN);
        List<String> culprits = stuck.stream()
                .filter(strand -> !strand.request().verb().equals("join"))
                .map(Narrator::name)
                .toList();
        String summary = (spins ? "livelock: " : "deadlock: ")
                + (culprits.isEmpty() ? "the threads" : String.join(", ", culprits)) + " can never go on";
        return new CounterExample(spins ? Kind.LIVELOCK : Kind.DEADLOCK, summary, waits, threads, steps);
    }

    private Step lastAccess(Cell cell, int thread, boolean mustWrite) {
        return trace.steps().stream()
                .filter(step -> step.cell() == cell && step.strand().id() == thread && (step.write() || !mustWrite))
                .reduce((earlier, later) -> later)
                .orElseThrow();
    }

    /** Leaves out what only one thread touches, and what does not change once there is a second. */
    private List<Step> worthTelling() {
        Map<Cell, Strand> firstUsers = new HashMap<>();
        Set<Cell> shared = new HashSet<>();
        Set<Cell> changing = new HashSet<>();
        boolean alone = true;
        for (Step step : trace.steps()) {
            Cell cell = step.cell();
            alone &= !step.verb().equals("start");
            if (cell != null) {
                if (firstUsers.computeIfAbsent(cell, key -> step.strand()) != step.strand()) {
                    shared.add(cell);
                }
                CheckedField field = cell.field();
                if (step.write() && !alone && (field == null || !field.isFinal())) {
                    changing.add(cell);
                }
            }
        }
        return trace.steps().stream()
                .filter(step -> {
                    Cell cell = step.cell();
                    return cell == null
                            || racing.contains(step)
                            || (shared.contains(cell) && changing.contains(cell))
                            || (!cell.isVariable()
                                    && (step.write() || step.verb().startsWith("park"))
                                    && step.event() != null);
                })
                .toList();
    }

    private List<CounterExample.Step> number(List<Step> story) {
        List<CounterExample.Step> steps = new ArrayList<>();
        Map<Event, Integer> numbers = new HashMap<>();
        Map<Cell, Integer> newestTold = new HashMap<>();
        for (Step step : story) {
            Cell cell = step.cell();
            Event event = step.event();
            if (step.verb().equals("end")) {
                continue;
            }
            OptionalInt staleFrom = OptionalInt.empty();
            if (cell != null && event != null) {
                Event source = event.source();
                if (source != null && source.position() < newestTold.getOrDefault(cell, 0)) {
                    staleFrom = OptionalInt.of(numbers.getOrDefault(source, 0));
                }
                if (event.writes()) {
                    numbers.put(event, steps.size() + 1);
                    newestTold.merge(cell, event.position(), Math::max);
                }
            }
            boolean readsAgain = cell != null && !step.write() && !racing.contains(step) && !steps.isEmpty()
 && convert(step, steps.size(), staleFrom).equals(steps.get(steps.size() - 1));
 if (!readsAgain) { steps.add(convert(step, steps.size() + 1, staleFrom)); }
        }
        return steps;
    }

    private CounterExample.Step convert(Step step, int number, OptionalInt staleFrom) {
        Cell cell = step.cell();
        Event source = step.event() == null ? null : step.event().source();
        String verb = step.verb();
        String location = cell == null ? "" : subject(step.strand(), verb, cell);
        String read = "";
        String written = "";
        if (cell != null && (cell.isVariable() || cell.holdsCount() || verb.equals("read"))) {
            boolean hasValue = !cell.name().equals("contents");
            read = !hasValue || (step.write() && source == null)
                    ? ""
                    : labels.value(source == null ? step.value() : source.value());
            written = hasValue && step.write() ? labels.value(step.value()) : "";
        }
        if (!step.write()
                && (verb.contains("ompareAnd")
                        || (verb.startsWith("try to") && !verb.endsWith("await") && !verb.endsWith("join")))) {
            verb = "failed " + verb;
        }
        boolean showsMode = cell != null && (cell.isVariable() || step.mode() == Mode.PLAIN);
        return new CounterExample.Step(
                number,
                step.strand().id(),
                verb,
                location,
                showsMode ? step.mode().label() : "",
                read,
                written,
                step.source(),
                staleFrom,
                racing.contains(step));
    }

    /** "lock Account#1" and "unpark Thread-1" say more than the names of the cells behind them. */
    private String subject(Strand strand, String verb, Cell cell) {
        if (cell.isVariable() || verb.equals("read") || verb.equals("write") || verb.equals("clear")) {
            return labels.of(cell);
        }
        if (cell.holder() == strand.control() && verb.startsWith("park")) {
            return "";
        }
        return labels.value(cell.holder());
    }

    private String variable(Cell cell) {
        CheckedField field = cell.field();
        return field == null ? labels.of(cell) : field.shortName();
    }

    private String waitOf(Strand strand) {
        Request request = strand.request();
        String where = at(trace.position(strand));
        if (request.kind() == Request.Kind.SPIN) {
            String cells = request.iteration().cells().stream()
                    .filter(cell -> cell.field() == null
                            || !Objects.requireNonNull(cell.field()).isFinal())
                    .map(cell -> labels.of(cell) + " = " + labels.value(cell.latestValue()))
                    .collect(Collectors.joining(", "));
            return name(strand) + " spins for ever" + (cells.isEmpty() ? "" : " on " + cells) + where;
        }
        Cell cell = request.cell();
        String holder = labels.value(cell.holder());
        Object blocker = strand.control().blocker();
        String what = switch (request.verb()) {
            case "park" ->
                "is parked" + (blocker == null ? "" : " on " + labels.value(blocker)) + " and waits for an unpark";
            case "wait" -> "waits to be notified on " + holder;
            case "join" -> "waits for " + holder + " to end";
            case "sleep" -> "sleeps for ever";
            default ->
                cell.latestValue() instanceof ThreadControl owner
                        ? "waits to lock " + holder + ", which " + owner.name() + " holds"
                        : "waits on " + labels.of(cell) + " = " + labels.value(cell.latestValue());
        };
        return name(strand) + " " + what + where;
    }

    private static List<String> stackOf(Ending.Thrown thrown) {
        List<String> lines =
                new ArrayList<>(thrown.description().lines().skip(1).toList());
        Arrays.stream(thrown.exception().getStackTrace())
                .filter(frame -> Trace.LOADER_NAME.equals(frame.getClassLoaderName()))
                .limit(MAX_FRAMES)
                .forEach(frame -> lines.add(Names.original("at " + frame.getClassName() + "." + frame.getMethodName()
                        + "(" + frame.getFileName() + ":" + frame.getLineNumber() + ")")));
        return lines;
    }

    private static String name(Strand strand) {
        return strand.control().name();
    }

    private static String at(String source) {
        return source.isEmpty() ? "" : " at " + source;
    }
}
