package io.latchwork.checker.runtime;

import io.latchwork.checker.program.Program;
import io.latchwork.checker.program.ValueType;
import io.latchwork.checker.step.Bits;
import io.latchwork.checker.step.Step;
import io.latchwork.checker.step.Variable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Where each step of one run was taken, and on which objects. Kept only for the run that explains a failure. */
public final class Trace {
    /** The name of the class loader of checked code, by which its frames are known. */
    public static final String LOADER_NAME = "latchwork";

    private static final String UNKNOWN_SOURCE = "";

    private final Map<Step, String> sources = new HashMap<>();
    private final Map<Long, Cell> cells = new HashMap<>();
    private final Map<Long, @Nullable Object> objects = new HashMap<>();
    private final List<@Nullable ThreadFacts> threads = new ArrayList<>(Collections.singleton(null));
    private @Nullable Throwable thrown;
    final boolean showsOutput;

    /** {@code showsOutput} lets through what the scenario prints. */
    public Trace(boolean showsOutput) {
        this.showsOutput = showsOutput;
    }

    /** The file and line at which the step was taken. */
    public String sourceOf(Step step) {
        return sources.getOrDefault(step, UNKNOWN_SOURCE);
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

    /** The exception that ended a thread. */
    public Throwable thrown() {
        return Objects.requireNonNull(thrown);
    }

    /** The file and line of the innermost frame that is neither the checker's nor the JDK's. */
    static String callerInScenario() {
        return StackWalker.getInstance()
                .walk(frames -> frames.map(StackWalker.StackFrame::toStackTraceElement)
                        .filter(frame -> LOADER_NAME.equals(frame.getClassLoaderName())
                                && !frame.getClassName().startsWith(Program.COPY_PREFIX))
                        .findFirst())
                .map(frame -> frame.getFileName() == null || frame.getLineNumber() < 0
                        ? frame.getClassName() + "." + frame.getMethodName()
                        : frame.getFileName() + ":" + frame.getLineNumber())
                .orElse(UNKNOWN_SOURCE);
    }

    void note(Step step, @Nullable Cell cell, @Nullable Cell flag) {
        sources.put(step, callerInScenario());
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

    void threw(Throwable exception) {
        thrown = exception;
    }
}
