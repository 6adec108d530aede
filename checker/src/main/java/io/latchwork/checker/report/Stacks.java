package io.latchwork.checker.report;

import io.latchwork.checker.program.Names;
import io.latchwork.checker.runtime.Thrown;
import io.latchwork.checker.runtime.Trace;
import java.util.ArrayList;
import java.util.List;

/** Prints an exception and its causes, each with the frames that say where it came from and how the scenario got there. */
final class Stacks {
    private static final int TOP_FRAMES = 3;
    private static final int OWN_FRAMES_AT_EACH_END = 4;

    private Stacks() {}

    /** Leaves out the first line, which is in the summary. */
    static List<String> print(List<Thrown> chain, Viewpoint viewpoint) {
        List<String> lines = new ArrayList<>();
        for (Thrown thrown : chain) {
            ("Caused by: " + thrown.description()).lines().forEach(lines::add);
            addFrames(thrown.stack().stream().filter(Trace::isChecked).toList(), viewpoint, lines);
        }
        return lines.subList(1, lines.size());
    }

    private static void addFrames(List<StackTraceElement> frames, Viewpoint viewpoint, List<String> lines) {
        List<Integer> own = new ArrayList<>();
        for (int i = 0; i < frames.size(); i++) {
            if (viewpoint.isOwn(frames.get(i).getClassName()) && !repeats(frames, i)) {
                own.add(i);
            }
        }
        if (own.size() > 2 * OWN_FRAMES_AT_EACH_END) {
            own.subList(OWN_FRAMES_AT_EACH_END, own.size() - OWN_FRAMES_AT_EACH_END)
                    .clear();
        }
        int skipped = 0;
        for (int i = 0; i < frames.size(); i++) {
            StackTraceElement frame = frames.get(i);
            boolean isWanted = viewpoint.unfolds || (i < TOP_FRAMES ? !isAssertion(frame) : i == frames.size() - 1);
            if (!own.contains(i) && (!isWanted || repeats(frames, i))) {
                skipped += isAssertion(frame) ? 0 : 1;
                continue;
            }
            if (skipped > 0) {
                lines.add("... " + skipped + " more");
            }
            skipped = 0;
            lines.add(Names.original("at " + frame.getClassName() + "." + frame.getMethodName() + "("
                    + frame.getFileName() + ":" + frame.getLineNumber() + ")"));
        }
    }

    /** The inside of an assertion says nothing that its message does not. */
    private static boolean isAssertion(StackTraceElement frame) {
        return frame.getClassName().startsWith("org.junit.");
    }

    private static boolean repeats(List<StackTraceElement> frames, int index) {
        return index > 0 && frames.get(index).equals(frames.get(index - 1));
    }
}
