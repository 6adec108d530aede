package io.latchwork.model;

import io.latchwork.checker.Checker;
import io.latchwork.checker.Linearizability;
import io.latchwork.checker.Observed;
import io.latchwork.checker.Result;
import io.latchwork.checker.execution.Observer;
import io.latchwork.conformance.Conformance;
import io.latchwork.internal.Backoff;
import io.latchwork.kit.Checked;
import io.latchwork.kit.IncompleteCheck;
import io.latchwork.kit.Settings;
import io.latchwork.kit.Verdict;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * One check: explores a scenario for every combination of its arguments, replays the executions on the protocol of the
 * check's key if it has one, and tells the command what that covered.
 */
public final class Model {
    /** The library's spin count here. On one processor, where it does not spin, one spin is checked all the same. */
    public static final String SHIPPED_SPINS = String.valueOf(Math.max(Backoff.SPINS, 1));

    private static final int MAX_SCRIPTS_NAMED = 2;

    private final Class<?> checked;
    private final Supplier<Checker> checkers;
    private final List<String> described = new ArrayList<>();
    private final List<String> goals = new ArrayList<>();
    private List<List<String>> cases = List.of(List.of());
    private UnaryOperator<Checker> options = UnaryOperator.identity();
    private boolean replayed = true;

    private Model(Class<?> checked, Supplier<Checker> checkers) {
        this.checked = checked;
        this.checkers = checkers;
    }

    public static Model of(Class<? extends Callable<?>> scenario) {
        return new Model(scenario, () -> Checker.of(scenario));
    }

    /** Every scenario of the operations with up to so many calls and threads, judged by the specification. */
    public static Model linearizable(Class<?> operations, Class<?> specification, int calls, int threads) {
        return new Model(
                operations,
                Generated.declare(Linearizability.of(operations), operations)
                        .specification(specification)
                        .calls(calls)
                        .threads(threads)::checker);
    }

    /** Adds an argument that takes each of these scripts of {@link Clients}. */
    public Model scripts(String... scripts) {
        List<String> sizes = Stream.of(scripts)
                .map(script -> String.valueOf(script.split("\\|", -1).length))
                .distinct()
                .sorted()
                .toList();
        described.add(String.join(" and ", sizes) + " threads, "
                + (scripts.length > MAX_SCRIPTS_NAMED
                        ? scripts.length + " scripts"
                        : '"' + String.join("\" and \"", scripts) + '"'));
        return vary(scripts);
    }

    /** Adds an argument that takes each of these values, which the bounds name. */
    public Model with(String name, String... values) {
        described.add(name + " " + String.join(" and ", values));
        return vary(values);
    }

    /** Fails the check unless each text is in the outcome of some execution of some case. */
    public Model goals(String... texts) {
        goals.addAll(List.of(texts));
        return this;
    }

    /** Sets further options of the checker, such as an allowed race. */
    public Model options(UnaryOperator<Checker> more) {
        options = more;
        return this;
    }

    /** For a scenario whose threads are not those of the protocol, as when one thread sets up what another goes on with. */
    public Model notReplayed() {
        described.add("NOT replayed");
        replayed = false;
        return this;
    }

    /** Covers every execution, and returns the result of each case. */
    public List<Result> complete() {
        return run(UnaryOperator.identity());
    }

    /** Covers every execution with at most so many preemptions, and returns the result of each case. */
    public List<Result> bounded(int preemptions) {
        return run(checker -> checker.preemptions(preemptions));
    }

    /**
     * One check that explores scenarios of one protocol, with at most so many preemptions, and fails unless each of the
     * protocol's steps is taken in some execution.
     */
    public static void takingEveryStep(int preemptions, Model... models) {
        Conformance conformance = new Conformance(Settings.sources(), models[0].key(), true);
        List<Result> results = new ArrayList<>();
        for (Model model : models) {
            results.addAll(model.explore(checker -> checker.preemptions(preemptions), conformance));
            conformance.requireAgreement();
        }
        Checked.within(Verdict.BOUNDED, coverage(results, conformance));
    }

    /** Returns the script of every pair of these threads, each with itself too. */
    public static String[] pairsOf(String... threads) {
        List<String> scripts = new ArrayList<>();
        for (int first = 0; first < threads.length; first++) {
            for (int second = first; second < threads.length; second++) {
                scripts.add(threads[first] + " | " + threads[second]);
            }
        }
        return scripts.toArray(String[]::new);
    }

    private Model vary(String... values) {
        cases = cases.stream()
                .flatMap(earlier -> Stream.of(values)
                        .map(value -> Stream.concat(earlier.stream(), Stream.of(value))
                                .toList()))
                .toList();
        return this;
    }

    private List<Result> run(UnaryOperator<Checker> bound) {
        Conformance conformance = replayed ? new Conformance(Settings.sources(), key(), false) : new Conformance();
        List<Result> results = explore(bound, conformance);
        String what = described.isEmpty() ? checked.getSimpleName() : String.join(", ", described);
        Checked.within(Verdict.valueOf(results.get(0).verdict().name()), what + ": " + coverage(results, conformance));
        return results;
    }

    private static String coverage(List<Result> results, Conformance conformance) {
        long executions = results.stream().mapToLong(Result::executions).sum();
        long crashStates = results.stream().mapToLong(Result::crashStates).sum();
        return String.format(
                Locale.ROOT,
                "%,d executions%s; %s",
                executions,
                conformance.conclude(executions, crashStates),
                results.get(0).bounds());
    }

    /** The key whose protocol applies is that of the running check, which may have borrowed another key's scenario. */
    private String key() {
        String owner = StackWalker.getInstance()
                .walk(frames -> frames.map(StackWalker.StackFrame::getClassName)
                        .filter(name -> name.matches("io\\.latchwork\\.\\w+\\..*Check"))
                        .reduce((inner, outer) -> outer))
                .orElse(checked.getName());
        return owner.split("\\.", -1)[2];
    }

    private List<Result> explore(UnaryOperator<Checker> bound, Conformance conformance) {
        List<Result> results = new ArrayList<>();
        Set<String> missed = new TreeSet<>(goals);
        for (List<String> arguments : cases) {
            Checker checker = checkers.get()
                    .arguments(arguments.toArray(String[]::new))
                    .unfold()
                    .budget(Duration.ofMinutes(Settings.bound(5, 120)))
                    .saveIn(Settings.sources().resolve("target/counter-examples"));
            Observer observer = conformance.observerOf(checked.getSimpleName() + arguments);
            Result result = passed(Observed.explore(bound.apply(options.apply(checker)), observer));
            missed.removeIf(goal -> result.outcomes().stream().anyMatch(outcome -> outcome.contains(goal)));
            results.add(result);
        }
        if (!missed.isEmpty()) {
            throw new AssertionError("no execution reached the goals " + missed);
        }
        return results;
    }

    private static Result passed(Result result) {
        return switch (result.verdict()) {
            case COMPLETE, BOUNDED -> result;
            case FAILED -> {
                result.counterExample().map(Traces::of).ifPresent(Checked::failedWith);
                throw new AssertionError(result.toString());
            }
            case INCOMPLETE -> throw new IncompleteCheck(result.toString(), null);
        };
    }
}
