package io.latchwork.checker.disk;

import io.latchwork.checker.execution.Action;
import io.latchwork.checker.execution.Execution;
import io.latchwork.checker.memory.Event;
import io.latchwork.checker.step.Bits;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** One power failure: when it came, and what it left. */
public final class Crash {
    private final Cut cut;
    private final NameHistory.Remains names;
    private final Map<FileHistory, FileHistory.Remains> files;
    private final Image image;

    Crash(Cut cut, NameHistory.Remains names, Map<FileHistory, FileHistory.Remains> files, Image image) {
        this.cut = cut;
        this.names = names;
        this.files = files;
        this.image = image;
    }

    public Image image() {
        return image;
    }

    public String printed() {
        return cut.printed();
    }

    /** Equal for crashes that recovery cannot tell apart. */
    long fingerprint() {
        return Bits.mix(image.fingerprint(), Bits.hash(printed()));
    }

    /** The steps that had to have been taken by then. One without an event goes with its thread's step before. */
    public List<Action> stepsBefore(Execution execution) {
        Map<Integer, Event> lastCalls = new HashMap<>();
        cut.calls()
                .forEach(call ->
                        lastCalls.put(call.action().thread, call.action().event()));
        List<Action> steps = new ArrayList<>();
        BitSet stillBefore = new BitSet();
        for (Action action : execution.actions()) {
            if (action.event != null) {
                stillBefore.set(action.thread, lastCalls.values().stream().anyMatch(action.event::isCauseOf));
            }
            if (stillBefore.get(action.thread)) {
                steps.add(action);
            }
        }
        return steps;
    }

    /** What was printed, what was lost and what is left, in lines. {@code where} names a step for the reader. */
    public List<String> describe(Function<Action, String> where) {
        Map<Call, String> losses = new HashMap<>();
        names.lost().forEach(call -> losses.put(call, "lost"));
        files.forEach((history, remains) -> losses.putAll(history.losses(remains)));
        List<String> lines = new ArrayList<>();
        lines.add(printed().isEmpty() ? "nothing had been printed" : "printed: " + Quoted.text(printed()));
        cut.calls().stream()
                .filter(losses::containsKey)
                .forEach(call ->
                        lines.add(losses.get(call) + ": " + call.what().describe() + where.apply(call.action())));
        if (losses.isEmpty()) {
            lines.add("no write was lost");
        }
        image.describe().forEach(file -> lines.add("on the disk: " + file));
        if (image.describe().isEmpty()) {
            lines.add("the disk is empty");
        }
        return lines;
    }
}
