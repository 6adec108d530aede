package io.latchwork.checker;

import io.latchwork.checker.linearizable.Declaration;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.TreeSet;

/**
 * Checks that a class is linearizable under weak memory: that whatever its calls return on several threads, they could
 * also have returned one after another, in an order that keeps each call behind those that ended before it began.
 *
 * <p>The class has a constructor without arguments, and each public instance method that it declares is an operation. An
 * {@code int}, {@code long} or {@code String} parameter takes the values 1 and 2, and a boolean or an enum all of its
 * own. Results are compared by {@code equals}, and exceptions by class. The checker makes every scenario within the
 * bounds, the smallest first, and runs every execution of each. A pass is {@link Verdict#BOUNDED}.
 *
 * <pre>{@code
 * Linearizability.of(Counter.class).verify();
 * Linearizability.of(Mailbox.class).oneThread("poll").calls(5).checker().preemptions(2).verify();
 * }</pre>
 *
 * <p>An instance holds options and is for one thread.
 */
public final class Linearizability {
    private final ClassLoader classFiles;
    private final Declaration declaration;

    private Linearizability(ClassLoader classFiles, String subject) {
        this.classFiles = classFiles;
        this.declaration = new Declaration(subject);
    }

    /** Starts to set the options for a class. */
    public static Linearizability of(Class<?> subject) {
        return of(
                Objects.requireNonNullElse(subject.getClassLoader(), ClassLoader.getSystemClassLoader()),
                subject.getName());
    }

    /** Takes the class and all that it uses from the class files that {@code classFiles} has as resources. */
    public static Linearizability of(ClassLoader classFiles, String subject) {
        return new Linearizability(
                Objects.requireNonNull(classFiles, "classFiles"), Objects.requireNonNull(subject, "subject"));
    }

    /**
     * The class that says what the calls should return when they are made one after another; by default the subject
     * itself. It has a constructor without arguments and a public method for each operation, and need not be thread-safe.
     */
    public Linearizability specification(Class<?> specification) {
        return specification(specification.getName());
    }

    /** As {@link #specification(Class)}, by name. */
    public Linearizability specification(String name) {
        declaration.specification = Objects.requireNonNull(name, "name");
        return this;
    }

    /** Takes only the public methods with these names as operations, inherited ones too. */
    public Linearizability operations(String... names) {
        declaration.operations.addAll(some(names));
        return this;
    }

    /**
     * Gives the values of an operation's parameters, one collection for each parameter.
     *
     * @throws IllegalArgumentException if a collection is empty, or a value is not a primitive, a string, an enum constant
     *     or null
     */
    public Linearizability values(String operation, Collection<?>... perParameter) {
        declaration.setValues(Objects.requireNonNull(operation, "operation"), List.of(perParameter));
        return this;
    }

    /** The most calls in a scenario, those before the threads start included; 4 by default, and 8 at most. */
    public Linearizability calls(int most) {
        declaration.calls = Declaration.inRange(most, "calls");
        return this;
    }

    /** The most threads that make calls at the same time; 3 by default. */
    public Linearizability threads(int most) {
        declaration.threads = Declaration.inRange(most, "threads");
        return this;
    }

    /**
     * Lets only one thread of a scenario call these operations, as the consumer of a single-consumer queue does. May be
     * given more than once, for a single producer and a single consumer.
     */
    public Linearizability oneThread(String... operations) {
        declaration.keptToOneThread.add(new TreeSet<>(some(operations)));
        return this;
    }

    /**
     * Lets these operations block, as those that declare {@link InterruptedException} always may. A call may stay blocked
     * only if the specification blocks in it too after the calls that have returned.
     */
    public Linearizability blocking(String... operations) {
        declaration.blocking.addAll(some(operations));
        return this;
    }

    /**
     * Passes the number of the calling thread as the first parameter of these operations, which must be an {@code int}.
     * It is 0 before the threads start, and then from 1. The specification gets the same number, and so can tell who holds
     * a lock although it runs on one thread.
     */
    public Linearizability threadNumber(String... operations) {
        declaration.takingThreadNumber.addAll(some(operations));
        return this;
    }

    /**
     * A checker for the class as it is now declared, on which to set a budget or any other option.
     *
     * @throws IllegalArgumentException if a class or an operation is missing, or a parameter has no values
     */
    public Checker checker() {
        Plan plan = new Plan(classFiles, declaration.subject);
        plan.structure = Declaration.parse(declaration.subject, declaration.lines());
        return new Checker(plan);
    }

    /** The same as {@code checker().verify()}. */
    public Result verify() {
        return checker().verify();
    }

    private static List<String> some(String[] names) {
        if (names.length == 0) {
            throw new IllegalArgumentException("name at least one operation");
        }
        return List.of(names);
    }
}
