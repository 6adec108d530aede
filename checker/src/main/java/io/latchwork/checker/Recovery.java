package io.latchwork.checker;

import io.latchwork.checker.disk.Crash;
import io.latchwork.checker.execution.Bounds;
import io.latchwork.checker.execution.Ending;
import io.latchwork.checker.execution.Execution;
import io.latchwork.checker.execution.Observer;
import io.latchwork.checker.jdk.files.Disk;
import io.latchwork.checker.runtime.ForeignCalls;
import io.latchwork.checker.runtime.JavaInterpreter;
import io.latchwork.checker.runtime.Setup;
import io.latchwork.checker.search.Finding;
import io.latchwork.checker.search.Problem;
import io.latchwork.checker.search.Script;
import io.latchwork.checker.search.SoloSearch;
import io.latchwork.checker.step.Fact;
import io.latchwork.checker.step.Fluke;
import io.latchwork.checker.step.Interpreter;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Runs the scenario's {@code recover} after one crash at a time: every execution of it, if it starts threads. */
final class Recovery implements AutoCloseable {
    /** A recovery meets no flukes, which would multiply every crash. */
    static final Bounds BOUNDS = new Bounds(new EnumMap<>(Fluke.class), Interpreter.LONG_JUMP);

    final Setup setup;
    private final Plan plan;
    private final Constructor<?> constructor;
    private final Method recover;
    private final Interpreter interpreter;
    private final Problem problem;
    private final Execution execution;
    private @Nullable Crash crash;

    Recovery(Plan plan, LoadedScenario scenario) {
        this.plan = plan;
        constructor = scenario.constructor();
        recover = methodOf(constructor.getDeclaringClass());
        setup = scenario.setup.running(this::recover);
        interpreter = new JavaInterpreter(setup, null);
        boolean remembersSteps = !scenario.facts.contains(Fact.of(Fact.Kind.UNCACHED));
        problem = new Problem(
                () -> interpreter,
                BOUNDS,
                plan.preemptions,
                null,
                List.of(),
                plan.workers,
                remembersSteps,
                Observer.NONE);
        execution = new Execution(interpreter, BOUNDS, new HashSet<>());
    }

    /** Throws {@link IllegalArgumentException} if the scenario has none. */
    static Method methodOf(Class<?> scenario) {
        try {
            Method recover = scenario.getMethod("recover", String.class);
            recover.setAccessible(true);
            return recover;
        } catch (NoSuchMethodException e) {
            throw new IllegalArgumentException(
                    scenario.getName()
                            + " cannot be checked for crashes: it has no public void recover(String printed)",
                    e);
        }
    }

    /** The execution of the recovery that fails or cannot be followed, or null if there is none. */
    @Nullable
    Finding after(Crash next) {
        crash = next;
        Finding finding = SoloSearch.run(problem, execution);
        List<Fact> learned = setup.wronglyFolded();
        return finding != null || learned.isEmpty()
                ? finding
                : new Finding(new Ending.Learned(learned.get(0)), new Script(List.of()));
    }

    /** Any thread may call this. */
    @Override
    public void close() {
        interpreter.close();
    }

    private String recover() throws Throwable {
        Crash present = Objects.requireNonNull(crash);
        Disk.mount(present.image(), false, false);
        ForeignCalls.returned(present.printed());
        Object[] arguments = constructor.getParameterCount() == 0
                ? new Object[0]
                : new Object[] {plan.arguments.toArray(String[]::new)};
        try {
            recover.invoke(constructor.newInstance(arguments), present.printed());
        } catch (InvocationTargetException e) {
            throw e.getTargetException();
        }
        return "";
    }
}
