package io.latchwork.checker.schedule;

import io.latchwork.checker.memory.Event;
import io.latchwork.checker.memory.Mode;
import io.latchwork.checker.program.Program;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Everything that one execution did, and where. Kept only for the rerun that explains a failure. */
public final class Trace {
    /**
     * One access, or without a cell a remark.
     *
     * @param event null for a plain access
     * @param value the value written, or else the one read
     */
    public record Step(
            Strand strand,
            String verb,
            @Nullable Cell cell,
            Mode mode,
            @Nullable Event event,
            boolean write,
            @Nullable Object value,
            String source) {}

    /** The name of the class loader of checked code, by which its frames are known. */
    public static final String LOADER_NAME = "latchwork";

    private static final String UNKNOWN_SOURCE = "";

    private final List<Step> steps = new ArrayList<>();
    private final Map<Strand, String> announcedAt = new HashMap<>();

    final boolean showsOutput;

    /** {@code showsOutput} lets through what the scenario prints. */
    public Trace(boolean showsOutput) {
        this.showsOutput = showsOutput;
    }

    public List<Step> steps() {
        return steps;
    }

    /** Where the thread made its last request. */
    public String position(Strand strand) {
        return announcedAt.getOrDefault(strand, UNKNOWN_SOURCE);
    }

    /** The file and line of the innermost frame that is neither the checker's nor the JDK's. */
    public static String sourceOf(Stream<StackTraceElement> frames) {
        return frames.filter(frame -> LOADER_NAME.equals(frame.getClassLoaderName())
                        && !frame.getClassName().startsWith(Program.COPY_PREFIX))
                .findFirst()
                .map(frame -> frame.getFileName() == null || frame.getLineNumber() < 0
                        ? frame.getClassName() + "." + frame.getMethodName()
                        : frame.getFileName() + ":" + frame.getLineNumber())
                .orElse(UNKNOWN_SOURCE);
    }

    static String callerInScenario() {
        return StackWalker.getInstance()
                .walk(frames -> sourceOf(frames.map(StackWalker.StackFrame::toStackTraceElement)));
    }

    void announced(Strand strand) {
        announcedAt.put(strand, callerInScenario());
    }

    void atomic(Strand strand, String verb, Cell cell, Event event) {
        steps.add(new Step(strand, verb, cell, event.mode(), event, event.writes(), event.value(), position(strand)));
        cell.show(cell.latestValue()); // for a debugger
    }

    void plain(Strand strand, Cell cell, boolean write) {
        String verb = write ? "write" : "read";
        steps.add(new Step(strand, verb, cell, Mode.PLAIN, null, write, cell.latestValue(), callerInScenario()));
    }

    void note(Strand strand, String remark) {
        steps.add(new Step(strand, remark, null, Mode.PLAIN, null, false, null, callerInScenario()));
    }
}
