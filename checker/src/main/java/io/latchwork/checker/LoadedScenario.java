package io.latchwork.checker;

import io.latchwork.checker.disk.Image;
import io.latchwork.checker.disk.PowerFailures;
import io.latchwork.checker.execution.Bounds;
import io.latchwork.checker.execution.Ending;
import io.latchwork.checker.execution.Execution;
import io.latchwork.checker.jdk.Texts;
import io.latchwork.checker.jdk.files.Disk;
import io.latchwork.checker.linearizable.Operations;
import io.latchwork.checker.linearizable.Round;
import io.latchwork.checker.program.HandleTable;
import io.latchwork.checker.program.Names;
import io.latchwork.checker.report.Narrator;
import io.latchwork.checker.report.Viewpoint;
import io.latchwork.checker.rewrite.CheckedClassLoader;
import io.latchwork.checker.runtime.JavaInterpreter;
import io.latchwork.checker.runtime.Setup;
import io.latchwork.checker.runtime.Trace;
import io.latchwork.checker.search.Script;
import io.latchwork.checker.step.Fact;
import io.latchwork.checker.step.Interpreter;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Modifier;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** A scenario whose classes are being rewritten as it needs them, and the means to run it. */
final class LoadedScenario {
    /** A traced run: how it ended, and its story if it failed. */
    record Rerun(Ending ending, @Nullable CounterExample story) {}

    private static final List<Class<?>> NO_ARGUMENTS = List.of();
    private static final List<Class<?>> STRINGS = List.of(String[].class);

    final CheckedClassLoader loader;
    final Setup setup;
    final Set<Fact> facts;
    final PowerFailures powerFailures = new PowerFailures();
    private final Plan plan;
    private final HandleTable handles;

    /** The generated scenarios that it stands for, if its class is a data structure. */
    final @Nullable Round round;

    /** Throws {@link IllegalArgumentException} if the class is missing or is not a scenario. */
    LoadedScenario(Plan plan, Set<Fact> facts, @Nullable Round round) {
        this(
                plan,
                facts,
                round,
                takeLoader(plan, facts),
                null,
                new Setup.Manner(plan.lateTimeouts, plan.sample == null));
    }

    private LoadedScenario(
            Plan plan,
            Set<Fact> facts,
            @Nullable Round round,
            CheckedClassLoader loader,
            @Nullable HandleTable handles,
            Setup.Manner manner) {
        this.plan = plan;
        this.facts = Set.copyOf(facts);
        this.loader = loader;
        this.handles = handles != null ? handles : new HandleTable(loader);
        this.round = round;
        this.setup = new Setup(loader, this.handles, withDisk(program()), facts, manner);
    }

    /** The same classes, for other generated scenarios. */
    LoadedScenario in(Round next) {
        return new LoadedScenario(plan, facts, next, loader, handles, setup.manner);
    }

    Operations operations() {
        return Operations.of(Objects.requireNonNull(plan.structure), plan.arguments, loader);
    }

    private Setup.Scenario program() {
        if (plan.structure != null) {
            return round == null ? () -> "" : round.programOn(operations());
        }
        if (!plan.calls.isEmpty()) {
            MethodScenario methods = new MethodScenario(plan, loader);
            return () -> Names.original(Texts.ofOutcome(methods.run()));
        }
        Constructor<?> constructor = constructor();
        return () -> call(constructor);
    }

    /** The same scenario for another round. Its classes are rewritten again only if other stand-ins are wanted. */
    LoadedScenario knowing(Set<Fact> moreFacts) {
        return realClasses(moreFacts).equals(realClasses(facts))
                ? new LoadedScenario(plan, moreFacts, round, loader, handles, setup.manner)
                : new LoadedScenario(plan, moreFacts, round, takeLoader(plan, moreFacts), null, setup.manner);
    }

    /** Follows the script with a trace, on a thread of its own so that the caller can give up on it. */
    Rerun rerun(Script script, Bounds bounds, boolean showOutput, Duration limit) throws Unfinished {
        return rerun(setup, script, bounds, showOutput, limit);
    }

    /** The same for other code of its classes, such as its recovery. */
    Rerun rerun(Setup code, Script script, Bounds bounds, boolean showOutput, Duration limit) throws Unfinished {
        Trace trace = new Trace(showOutput);
        Viewpoint viewpoint = plan.viewpoint();
        try (Interpreter interpreter = new JavaInterpreter(code, trace);
                CrashJudge crashes = new CrashJudge(plan, this, new PowerFailures())) {
            FutureTask<Rerun> task = new FutureTask<>(() -> {
                Execution execution = new Execution(interpreter, bounds, new HashSet<>());
                Ending ending = script.follow(execution);
                if (plan.crashes && code == setup && ending instanceof Ending.Passed) {
                    return CrashStory.tell(
                            crashes,
                            this,
                            execution,
                            trace,
                            showOutput,
                            steps -> Narrator.tellOnly(steps, execution, trace, viewpoint));
                }
                ending = round == null ? ending : round.judge(execution, ending);
                if (!(ending instanceof Ending.Failure failure)) {
                    return new Rerun(ending, null);
                }
                CounterExample story = Narrator.tell(execution, trace, failure, viewpoint);
                return new Rerun(ending, round == null ? story : round.withCalls(story, execution, failure));
            });
            Thread thread = new Thread(task, "latchwork-replay");
            thread.setDaemon(true);
            thread.start();
            return task.get(TimeUnit.NANOSECONDS.convert(limit), TimeUnit.NANOSECONDS);
        } catch (TimeoutException e) {
            throw new Unfinished("an execution had failed, but the budget ran out as it was run again", e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new Unfinished("the exploration was interrupted", e);
        } catch (ExecutionException e) {
            throw new Unfinished("the checker failed with " + e.getCause(), e);
        }
    }

    /** Throws {@link IllegalArgumentException} if the scenario has no method to recover from a crash. */
    static void requireRecovery(Plan plan) {
        if (!plan.calls.isEmpty()) {
            throw new IllegalArgumentException("a check of crashes needs a scenario class, with a method recover");
        }
        CheckedClassLoader loader = CheckedClassLoader.take(plan.source, field -> false);
        Recovery.methodOf(
                findConstructor(plan, loader, List.of(NO_ARGUMENTS, STRINGS)).getDeclaringClass());
        loader.giveBack();
    }

    Constructor<?> constructor() {
        return findConstructor(plan, loader, List.of(plan.arguments.isEmpty() ? NO_ARGUMENTS : STRINGS));
    }

    private Setup.Scenario withDisk(Setup.Scenario body) {
        return () -> {
            if (plan.crashes || plan.ioFaults) {
                Disk.mount(Image.EMPTY, plan.crashes, plan.ioFaults);
            }
            return body.call();
        };
    }

    private static CheckedClassLoader takeLoader(Plan plan, Set<Fact> facts) {
        List<String> allowed = List.copyOf(plan.allowedRaces);
        return CheckedClassLoader.take(
                plan.source, field -> allowed.stream().anyMatch(field::answersTo), realClasses(facts));
    }

    private static Set<String> realClasses(Set<Fact> facts) {
        return Fact.subjects(facts, Fact.Kind.REAL_CLASS);
    }

    private String call(Constructor<?> constructor) throws Throwable {
        Object[] arguments = constructor.getParameterCount() == 0
                ? new Object[0]
                : new Object[] {plan.arguments.toArray(String[]::new)};
        Object instance;
        try {
            instance = constructor.newInstance(arguments);
        } catch (InvocationTargetException e) {
            throw e.getTargetException();
        }
        return Names.original(Texts.ofOutcome(((Callable<?>) instance).call()));
    }

    /** Throws {@link IllegalArgumentException} if the class is missing or cannot be a scenario with any arguments. */
    static void requireScenario(Plan plan) {
        CheckedClassLoader loader = CheckedClassLoader.take(plan.source, field -> false);
        if (plan.structure != null) {
            Operations.of(plan.structure, null, loader);
        } else if (plan.calls.isEmpty()) {
            findConstructor(plan, loader, List.of(NO_ARGUMENTS, STRINGS));
        }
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
