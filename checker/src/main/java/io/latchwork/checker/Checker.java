package io.latchwork.checker;

import io.latchwork.checker.execution.Observer;
import io.latchwork.checker.search.Sample;
import io.latchwork.checker.step.Fluke;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Callable;

/**
 * Runs every execution of a small scenario that the RC11 memory model allows, on the classes as they were compiled.
 *
 * <p>A scenario is a {@linkplain Scenario lambda}, a {@link ModelCheck} method, or a public class with a no-argument
 * constructor that implements {@link Callable}. Each execution gets a new instance and new static state. The scenario
 * starts plain threads, joins them, and throws if something is wrong; what it returns is the execution's outcome. An
 * execution also fails on a data race, a deadlock, a loop that spins for ever, or an exception that ends any thread.
 *
 * <pre>{@code
 * Checker.verify(() -> {
 *     Counter counter = new Counter();
 *     Threads.together(counter::increment, counter::increment);
 *     assertEquals(2, counter.get());
 * });
 * Checker.of(ThreeWriters.class).preemptions(2).goal("contended").verify();
 * }</pre>
 *
 * <p>An instance holds options and is for one thread; separate explorations may run at the same time.
 */
public final class Checker {
    private static final int MAX_BOUND = 100;
    private static final int MAX_WORKERS = 256;

    final Plan plan;

    Checker(Plan plan) {
        LoadedScenario.requireScenario(plan);
        this.plan = plan;
    }

    /** The same as {@code of(scenario).verify()}. */
    public static Result verify(Class<? extends Callable<?>> scenario) {
        return of(scenario).verify();
    }

    /** The same as {@code of(scenario).verify()}. */
    public static Result verify(Scenario scenario) {
        return of(scenario).verify();
    }

    /**
     * Starts to set the options for a lambda.
     *
     * @throws IllegalArgumentException if it captures an object
     */
    public static Checker of(Scenario scenario) {
        return new Checker(Lambdas.plan(scenario, "run"));
    }

    /** As {@link #of(Scenario)}, for a lambda that returns an outcome. */
    public static Checker of(Scenario.WithOutcome scenario) {
        return new Checker(Lambdas.plan(scenario, "call"));
    }

    /**
     * Starts to set the options for a scenario.
     *
     * @throws IllegalArgumentException if the class is not a scenario
     */
    public static Checker of(Class<? extends Callable<?>> scenario) {
        return of(
                Objects.requireNonNullElse(scenario.getClassLoader(), ClassLoader.getSystemClassLoader()),
                scenario.getName());
    }

    /**
     * Takes the scenario and all that it uses from the class files that {@code classFiles} has as resources.
     *
     * @throws IllegalArgumentException if the class is missing or is not a scenario
     */
    public static Checker of(ClassLoader classFiles, String scenario) {
        return new Checker(new Plan(
                Objects.requireNonNull(classFiles, "classFiles"), Objects.requireNonNull(scenario, "scenario")));
    }

    /**
     * Runs a saved counter-example again, on the class path that it names, with no time limit so that it can be
     * debugged. The result is FAILED if it fails again, and INCOMPLETE if the code has diverged from it.
     *
     * @throws IllegalArgumentException if the file is missing or damaged, or its scenario is gone
     */
    public static Result replay(Path file) {
        return Replay.run(file, null);
    }

    /** As {@link #replay(Path)}, on other class files. */
    public static Result replay(Path file, ClassLoader classFiles) {
        return Replay.run(file, Objects.requireNonNull(classFiles, "classFiles"));
    }

    /** Makes the scenario with its public constructor that takes {@code String...}, so that one class can be many. */
    public Checker arguments(String... arguments) {
        plan.arguments = List.of(arguments);
        return this;
    }

    /** Fails the exploration unless some execution's outcome contains this text. May be given more than once. */
    public Checker goal(String text) {
        plan.goals.add(notBlank(text, "a goal"));
        return this;
    }

    /** Treats plain accesses to the field, named as {@code field}, {@code Class.field} or in full, as opaque. */
    public Checker allowRace(String field) {
        plan.allowedRaces.add(notBlank(field, "a field's name"));
        return this;
    }

    /**
     * Puts the scenario's files on a simulated disk, and lets the power fail at any point. Each state that the disk can
     * be left in is given to {@code public void recover(String printed)} on a new instance, with all that had been
     * printed to {@code System.out}. That method throws if something is wrong.
     *
     * @throws IllegalArgumentException if the scenario has no such method
     */
    public Checker crashes() {
        if (plan.structure != null) {
            throw new IllegalArgumentException(
                    "crashes need a scenario with a recover method, so they do not go with generated scenarios");
        }
        LoadedScenario.requireRecovery(plan);
        plan.crashes = true;
        return this;
    }

    /**
     * Lists data races in {@link Result#races} and goes on, so that only outcomes, exceptions and hangs fail. A plain read
     * that races may see any write that happens-before does not hide.
     */
    public Checker tolerateRaces() {
        plan.toleratesRaces = true;
        return this;
    }

    /** Lets a timed wait or a sleep expire only when no other thread can run, and turns off jumps of the clock. */
    public Checker lateTimeouts() {
        plan.useLateTimeouts();
        return this;
    }

    /**
     * Puts the scenario's files on a simulated disk, and makes each of their calls fail in turn, one in an execution:
     * with an error, a short write, a full disk, or a sync that fails and drops its pages.
     */
    public Checker ioFaults() {
        plan.ioFaults = true;
        return this;
    }

    /**
     * Runs so many random executions in place of a search. The same seed gives the same ones. A pass is BOUNDED, and
     * {@link Result#isSampled} is true.
     */
    public Checker sample(int executions, long seed) {
        if (executions < 1) {
            throw new IllegalArgumentException("the number of executions to sample must be positive: " + executions);
        }
        plan.sample = new Sample(executions, seed);
        return this;
    }

    /** Covers only the schedules with at most so many preemptions, for a verdict of BOUNDED at best. */
    public Checker preemptions(int bound) {
        plan.preemptions = OptionalInt.of(inRange(bound, "preemptions"));
        return this;
    }

    /** How often each thread may wake from a wait for no reason; 1 by default. */
    public Checker spuriousWakeUps(int perThread) {
        plan.flukes.put(Fluke.WAKE_UP, inRange(perThread, "spurious wake-ups"));
        return this;
    }

    /** How often a weak compare-and-set may fail for no reason in each thread; 1 by default. */
    public Checker weakFailures(int perThread) {
        plan.flukes.put(Fluke.WEAK_FAILURE, inRange(perThread, "weak failures"));
        return this;
    }

    /** How often each thread may find that hours have passed between two readings of the clock; 1 by default. */
    public Checker clockJumps(int perThread) {
        plan.flukes.put(Fluke.CLOCK_JUMP, inRange(perThread, "clock jumps"));
        return this;
    }

    /**
     * Declares that the threads that are started under these names run the same code on the same data, so that of
     * executions that differ only in which of them did what, one is enough. Outcomes that tell them apart may then be
     * missed. May be given more than once, for several sets of threads.
     *
     * @throws IllegalArgumentException if there are fewer than two different names
     */
    public Checker alike(String... threadNames) {
        Set<String> names = new TreeSet<>(List.of(threadNames));
        if (names.size() < 2) {
            throw new IllegalArgumentException("it takes two threads or more to be alike: " + names);
        }
        if (plan.structure != null) {
            throw new IllegalArgumentException(
                    "the threads of generated scenarios make different calls, so they cannot be declared alike");
        }
        plan.alike.add(names);
        return this;
    }

    /**
     * How many threads may search at once; by default one for each processor, up to 8. The verdict, the count of
     * executions and the counter-example do not depend on it. A search with a preemption bound uses one.
     */
    public Checker workers(int count) {
        if (count < 1 || count > MAX_WORKERS) {
            throw new IllegalArgumentException("the number of workers must be from 1 to " + MAX_WORKERS + ": " + count);
        }
        plan.workers = count;
        return this;
    }

    /** The real time after which the verdict is INCOMPLETE; a minute by default. */
    public Checker budget(Duration limit) {
        if (limit.isNegative() || limit.isZero()) {
            throw new IllegalArgumentException("the budget must be positive: " + limit);
        }
        plan.budget = limit;
        return this;
    }

    /** Makes a counter-example show the steps inside the JDK and other jars, and not only the calls of them. */
    public Checker unfold() {
        plan.unfolds = true;
        return this;
    }

    /** Where a counter-example is saved; {@code target/counter-examples} by default. */
    public Checker saveIn(Path directory) {
        plan.replayDirectory = Objects.requireNonNull(directory, "directory");
        return this;
    }

    /**
     * Explores the scenario, up to its first failure. An interrupt ends it as INCOMPLETE and stays set.
     *
     * @throws IllegalArgumentException if the scenario has no constructor for its arguments
     */
    public Result explore() {
        return explore(Observer.NONE);
    }

    Result explore(Observer observer) {
        return new Exploration(plan, observer).run();
    }

    /**
     * Explores the scenario and insists on a pass. If an earlier run saved a counter-example of this scenario within
     * the same bounds, that is tried first, and there is no search if it still fails.
     *
     * @throws AssertionError with the report, if the verdict is FAILED or INCOMPLETE
     */
    public Result verify() {
        Result result = Replay.ofLastFailure(plan).orElseGet(this::explore);
        if (!result.verdict().passed()) {
            throw new AssertionError(result.toString());
        }
        return result;
    }

    private static String notBlank(String text, String what) {
        if (text.isBlank()) {
            throw new IllegalArgumentException(what + " cannot be blank");
        }
        return text;
    }

    private static int inRange(int count, String what) {
        if (count < 0 || count > MAX_BOUND) {
            throw new IllegalArgumentException(
                    "the number of " + what + " must be from 0 to " + MAX_BOUND + ": " + count);
        }
        return count;
    }
}
