package io.latchwork.checker.runtime;

import io.latchwork.checker.program.Program;
import io.latchwork.checker.program.ValueType;
import io.latchwork.checker.step.Bits;
import io.latchwork.checker.step.Step;
import io.latchwork.checker.step.Variable;
import java.lang.StackWalker.StackFrame;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Where each step of one run was taken, and on which objects. Kept only for the run that explains a failure. */
public final class Trace {
    /** The name of the class loader of checked code, by which its frames are known. */
    public static final String LOADER_NAME = "latchwork";

    private static final String UNKNOWN_SOURCE = "";

    private static final int MAX_FRAMES = 200;
    private static final int MAX_OBJECTS = 50_000;

    /** A counter-example is told from the line that calls it. */
    private static final String THREADS = "io.latchwork.checker.Threads";

    private static final StackWalker WALKER = StackWalker.getInstance(
            Set.of(StackWalker.Option.RETAIN_CLASS_REFERENCE, StackWalker.Option.SHOW_HIDDEN_FRAMES));

    private final Map<Step, List<StackFrame>> stacks = new HashMap<>();
    private final Map<Class<?>, StackFrame> bodiesOfLambdas = new HashMap<>();
    private final List<Object> made = new ArrayList<>();
    private final Map<Long, Cell> cells = new HashMap<>();
    private final Map<Long, @Nullable Object> objects = new HashMap<>();
    private final List<@Nullable ThreadFacts> threads = new ArrayList<>(Collections.singleton(null));
    private List<Thrown> thrown = List.of();
    private @Nullable Run run;
    final boolean showsOutput;

    /** {@code showsOutput} lets through what the scenario prints. */
    public Trace(boolean showsOutput) {
        this.showsOutput = showsOutput;
    }

    /** The file and line at which the step was taken. */
    public String sourceOf(Step step) {
        return sourceOf(stackOf(step));
    }

    /** The file and line of the innermost of these frames that is not the JDK's. */
    public static String sourceOf(List<StackFrame> stack) {
        return stack.stream()
                .filter(frame -> !frame.getClassName().startsWith(Program.COPY_PREFIX))
                .findFirst()
                .map(frame -> frame.getFileName() == null || frame.getLineNumber() < 0
                        ? frame.getClassName() + "." + frame.getMethodName()
                        : frame.getFileName() + ":" + frame.getLineNumber())
                .orElse(UNKNOWN_SOURCE);
    }

    /** The frames of checked code in which the step was taken, the innermost first. */
    public List<StackFrame> stackOf(Step step) {
        return stacks.getOrDefault(step, List.of());
    }

    /** A frame of the method that this class of lambdas calls, if a step was taken inside one of them. */
    public @Nullable StackFrame bodyOfLambda(Class<?> type) {
        return bodiesOfLambdas.get(type);
    }

    /** The first objects that the run made, in order. */
    public List<Object> objects() {
        return made;
    }

    public List<Cell> staticFields() {
        return run == null ? List.of() : run.classes().fields();
    }

    public static boolean isChecked(Class<?> type) {
        return type.getClassLoader() != null && isChecked(type.getClassLoader().getName(), type.getName());
    }

    public static boolean isChecked(StackTraceElement frame) {
        return isChecked(frame.getClassLoaderName(), frame.getClassName());
    }

    private static boolean isChecked(@Nullable String loader, String type) {
        return LOADER_NAME.equals(loader) && !type.equals(THREADS) && !type.startsWith(THREADS + "$");
    }

    public Cell cellOf(Variable variable) {
        return Objects.requireNonNull(cells.get(variable.key));
    }

    /** The object or boxed primitive that the variable held when it had these bits. */
    public @Nullable Object valueOf(Variable variable, long bits) {
        return variable.type == ValueType.REFERENCE ? objects.get(bits) : Bits.box(variable.type, bits);
    }

    /** Null for the scenario's own thread, if it never came to matter as a thread. */
    public @Nullable ThreadFacts thread(int id) {
        return threads.get(id);
    }

    /** The exception that ended a thread, and then its causes. */
    public List<Thrown> thrown() {
        return thrown;
    }

    /** The file and line of the innermost frame that is neither the checker's nor the JDK's. */
    static String callerInScenario() {
        return sourceOf(callers());
    }

    public static boolean isInInitializer() {
        return checkedFrames().stream().anyMatch(frame -> frame.getMethodName().equals(Program.INITIALIZER));
    }

    static List<StackFrame> callers() {
        return withoutLambdaClasses(checkedFrames());
    }

    void note(Step step, @Nullable Cell cell, @Nullable Cell flag) {
        List<StackFrame> stack = checkedFrames();
        for (int i = 1; i < stack.size(); i++) {
            if (isOfLambdaClass(stack.get(i))) {
                bodiesOfLambdas.put(stack.get(i).getDeclaringClass(), stack.get(i - 1));
            }
        }
        stacks.put(step, withoutLambdaClasses(stack));
        Stream.of(cell, flag).filter(Objects::nonNull).forEach(used -> {
            cells.put(used.key(), used);
            named(used, used.latestBits(), used.latestValue());
        });
    }

    void named(Cell cell, long bits, @Nullable Object value) {
        if (cell.type() == ValueType.REFERENCE) {
            objects.put(bits, value);
        }
    }

    void started(ThreadFacts thread) {
        threads.add(thread);
    }

    void isMain(ThreadFacts thread) {
        threads.set(0, thread);
    }

    void threw(List<Thrown> chain) {
        thrown = chain;
    }

    void follows(Run traced) {
        run = traced;
        made.clear();
    }

    void created(Object object) {
        if (made.size() < MAX_OBJECTS) {
            made.add(object);
        }
    }

    private static List<StackFrame> checkedFrames() {
        return WALKER.walk(frames -> frames.filter(frame -> isChecked(frame.getDeclaringClass()))
                .limit(MAX_FRAMES)
                .toList());
    }

    private static List<StackFrame> withoutLambdaClasses(List<StackFrame> stack) {
        return stack.stream().filter(frame -> !isOfLambdaClass(frame)).toList();
    }

    private static boolean isOfLambdaClass(StackFrame frame) {
        return frame.getDeclaringClass().isHidden();
    }
}
