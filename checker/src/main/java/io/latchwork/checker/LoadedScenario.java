package io.latchwork.checker;

import io.latchwork.checker.program.Names;
import io.latchwork.checker.report.Narrator;
import io.latchwork.checker.rewrite.CheckedClassLoader;
import io.latchwork.checker.schedule.Carriers;
import io.latchwork.checker.schedule.Ending;
import io.latchwork.checker.schedule.Execution;
import io.latchwork.checker.schedule.Move;
import io.latchwork.checker.schedule.Scheduler;
import io.latchwork.checker.schedule.Setup;
import io.latchwork.checker.schedule.Trace;
import io.latchwork.checker.search.Script;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Modifier;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** A scenario whose classes are being rewritten as it needs them, and the means to run it. */
final class LoadedScenario {
    /** A traced run: how it ended, and its story if it failed. */
    record Rerun(Ending ending, @Nullable CounterExample story) {}

    /** Says that a run was cut short, and why. */
    static final class Unfinished extends Exception {
        private static final long serialVersionUID = 1;

        Unfinished(String reason, Throwable cause) {
            super(reason, cause);
        }
    }

    private static final List<Class<?>> NO_ARGUMENTS = List.of();
    private static final List<Class<?>> STRINGS = List.of(String[].class);

    final CheckedClassLoader loader;
    final Setup setup;
    private final Plan plan;
    private final Constructor<?> constructor;

    /** Throws {@link IllegalArgumentException} if the class is missing or is not a scenario. */
    LoadedScenario(Plan plan) {
        this.plan = plan;
        List<String> allowed = List.copyOf(plan.allowedRaces);
        this.loader =
                CheckedClassLoader.take(plan.source, field -> allowed.stream().anyMatch(field::answersTo));
        this.constructor = findConstructor(plan, loader, List.of(plan.arguments.isEmpty() ? NO_ARGUMENTS : STRINGS));
        this.setup = new Setup(loader, this::call, plan.flukes);
    }

    /** Runs an execution under the scheduler, and then whichever the driver supplies. */
    void run(Scheduler first, @Nullable Trace trace, Duration limit, Carriers.Driver driver) throws Unfinished {
        try (Carriers carriers = new Carriers(driver)) {
            carriers.run(new Execution(setup, carriers, first, trace), TimeUnit.NANOSECONDS.convert(limit));
        } catch (TimeoutException e) {
            throw new Unfinished("the budget of " + plan.budget.toMillis() / 1000.0 + " s ran out", e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new Unfinished("the exploration was interrupted", e);
        } catch (ExecutionException e) {
            throw new Unfinished("the checker failed with " + e.getCause(), e);
        }
    }

    Rerun rerun(List<Move> schedule, boolean showOutput, Duration limit) throws Unfinished {
        Trace trace = new Trace(showOutput);
        Execution[] ended = new Execution[1];
        run(new Script(schedule), trace, limit, execution -> {
            ended[0] = execution;
            return null;
        });
        Ending ending = ended[0].ending();
        return new Rerun(
                ending, ending instanceof Ending.Failure failure ? Narrator.tell(ended[0], trace, failure) : null);
    }

    private String call() throws Throwable {
        Object[] arguments = constructor.getParameterCount() == 0
                ? new Object[0]
                : new Object[] {plan.arguments.toArray(String[]::new)};
        Object instance;
        try {
            instance = constructor.newInstance(arguments);
        } catch (InvocationTargetException e) {
            throw e.getTargetException();
        }
        Object outcome = ((Callable<?>) instance).call();
        if (outcome != null && outcome.getClass().isArray()) { // whose own string would be its address
            String nested = Arrays.deepToString(new Object[] {outcome});
            return nested.substring(1, nested.length() - 1);
        }
        return Names.original(String.valueOf(outcome));
    }

    /** Throws {@link IllegalArgumentException} if the class is missing or cannot be a scenario with any arguments. */
    static void requireScenario(Plan plan) {
        CheckedClassLoader loader = CheckedClassLoader.take(plan.source, field -> false);
        findConstructor(plan, loader, List.of(NO_ARGUMENTS, STRINGS));
        loader.giveBack();
    }

    private static Constructor<?> findConstructor(Plan plan, ClassLoader loader, List<List<Class<?>>> signatures) {
        String name = plan.scenario;
        try {
            Class<?> type = load(name, loader);
            if (!Callable.class.isAssignableFrom(type) || type.getClassLoader() != loader) {
                throw notScenario(name, "it does not implement java.util.concurrent.Callable");
            }
            if (!Modifier.isPublic(type.getModifiers()) || Modifier.isAbstract(type.getModifiers())) {
                throw notScenario(name, "it must be a public class that is not abstract");
            }
            for (Constructor<?> candidate : type.getDeclaredConstructors()) {
                if (signatures.contains(List.of(candidate.getParameterTypes()))) {
                    candidate.setAccessible(true);
                    return candidate;
                }
            }
            throw notScenario(
                    name,
                    "it has no constructor that takes "
                            + (signatures.contains(NO_ARGUMENTS) ? "no arguments" : "String..."));
        } catch (ClassNotFoundException e) {
            throw new IllegalArgumentException("there is no class " + name + " on the class path", e);
        } catch (LinkageError e) {
            throw new IllegalArgumentException(
                    "cannot load " + name + ": "
                            + e.toString().lines().findFirst().orElse(""),
                    e);
        }
    }

    /** Takes a nested class as {@code Outer.Inner} too, since a shell makes {@code Outer$Inner} hard to type. */
    private static Class<?> load(String name, ClassLoader loader) throws ClassNotFoundException {
        try {
            return Class.forName(name, false, loader);
        } catch (ClassNotFoundException e) {
            int dot = name.lastIndexOf('.');
            if (dot < 0) {
                throw e;
            }
            return load(name.substring(0, dot) + '$' + name.substring(dot + 1), loader);
        }
    }

    private static IllegalArgumentException notScenario(String name, String why) {
        return new IllegalArgumentException(name + " is not a scenario: " + why);
    }
}
