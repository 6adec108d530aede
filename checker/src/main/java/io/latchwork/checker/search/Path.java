package io.latchwork.checker.search;

import io.latchwork.checker.execution.Ending;
import io.latchwork.checker.execution.Execution;
import io.latchwork.checker.execution.Options;
import io.latchwork.checker.memory.Event;
import io.latchwork.checker.step.Step;
import io.latchwork.checker.step.Variable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The decisions from the root of the exhaustive search to the present execution, kept in step with that execution. */
final class Path {
    /** A decision, the alternative that is chosen, and what it takes to take that back. */
    static final class Frame {
        final Decision decision;
        final int depth;
        int choice;

        private boolean taken;
        private int movesBefore;
        private int offeredBefore;
        private @Nullable Step read;

        private Frame(Decision decision, int depth, int choice) {
            this.decision = decision;
            this.depth = depth;
            this.choice = choice;
        }
    }

    /** A read that a newer write to some variable could have changed, and the one before it. */
    record Read(Frame frame, Event event, @Nullable Read previous) {}

    private final Execution execution;
    private final List<Frame> frames = new ArrayList<>();

    /** For each thread, the stamp up to which it has had its chance to read. */
    private final int[] offered = new int[Execution.MAX_THREADS + 1];

    /** By the id of the variable. */
    private @Nullable Read[] lastReads = new Read[64];

    Path(Execution execution, Subtree subtree) {
        this.execution = execution;
        for (int depth = 0; depth < subtree.choices.length; depth++) {
            frames.add(new Frame(subtree.decisions[depth], depth, subtree.choices[depth]));
        }
    }

    int depth() {
        return frames.size();
    }

    Frame frame(int depth) {
        return frames.get(depth);
    }

    Frame last() {
        return frames.get(frames.size() - 1);
    }

    int offered(int thread) {
        return offered[thread];
    }

    /** Whether the thread's timeout has been passed over since the last move. */
    boolean hasPutOffTimeout(int thread) {
        for (int depth = frames.size() - 1;
                depth >= 0
                        && frames.get(depth).choice
                                == frames.get(depth).decision.putOff();
                depth--) {
            Decision decision = frames.get(depth).decision;
            if (decision.thread == thread && decision.options[0] == Options.TIMEOUT) {
                return true;
            }
        }
        return false;
    }

    @Nullable
    Read lastReadOf(Variable variable) {
        return variable.id < lastReads.length ? lastReads[variable.id] : null;
    }

    void push(Decision decision) {
        frames.add(new Frame(decision, frames.size(), 0));
    }

    void pop() {
        frames.remove(frames.size() - 1);
    }

    /** The executions that agree with this path above the depth, and make another choice there. */
    Subtree subtree(int depth, int choice, double weight) {
        Decision[] decisions = new Decision[depth + 1];
        int[] choices = new int[depth + 1];
        Arrays.setAll(decisions, above -> frames.get(above).decision);
        Arrays.setAll(choices, above -> above == depth ? choice : frames.get(above).choice);
        return new Subtree(decisions, choices, weight);
    }

    /** Takes the execution from its beginning up to the last decision, and says if the scenario would not follow. */
    @Nullable
    Ending rebuild(boolean withEmptyCache) {
        if (withEmptyCache) {
            execution.forgetEverything();
        }
        execution.takeBackTo(0);
        Arrays.fill(offered, Options.ALL_WRITES);
        Arrays.fill(lastReads, null);
        for (Frame frame : frames) {
            Decision decision = frame.decision;
            int option = decision.options[Math.min(frame.choice, decision.options.length - 1)];
            Ending departure = Script.departureFrom(execution, decision.thread, option, decision.signature);
            if (departure != null) {
                return departure;
            }
            if (frame != last() && !take(frame)) {
                return new Ending.Diverged("a thread goes round a loop that it had left");
            }
        }
        return null;
    }

    /** Returns false, and changes nothing, if the chosen option would only make its thread idle. */
    boolean takeLast() {
        return take(last());
    }

    void takeBackLast() {
        Frame frame = last();
        if (!frame.taken) {
            return;
        }
        frame.taken = false;
        execution.takeBackTo(frame.movesBefore);
        offered[frame.decision.thread] = frame.offeredBefore;
        if (frame.read != null) {
            forgetRead(frame.read.variable());
            forgetRead(frame.read.interruptFlag());
        }
    }

    private boolean take(Frame frame) {
        int thread = frame.decision.thread;
        Step request = execution.thread(thread).next();
        int firstAction = execution.actions().size();
        boolean putOff = frame.choice == frame.decision.putOff();
        frame.movesBefore = execution.moves().size();
        frame.offeredBefore = offered[thread];
        frame.read = null;
        frame.taken = putOff || execution.moveUnlessIdle(thread, frame.decision.options[frame.choice]);
        if (!frame.taken) {
            return false;
        }
        offered[thread] = putOff ? execution.eventCount() : Options.ALL_WRITES;
        if (!putOff
                && request.isAccess()
                && !request.isStore()
                && frame.decision.options[frame.choice] != Options.TIMEOUT) {
            frame.read = request;
            Event event = execution.actions().get(firstAction).event();
            noteRead(request.variable(), frame, event);
            noteRead(request.interruptFlag(), frame, event);
        }
        return true;
    }

    private void noteRead(@Nullable Variable variable, Frame frame, Event event) {
        if (variable != null) {
            lastReads = variable.id < lastReads.length ? lastReads : Arrays.copyOf(lastReads, variable.id * 2);
            lastReads[variable.id] = new Read(frame, event, lastReads[variable.id]);
        }
    }

    private void forgetRead(@Nullable Variable variable) {
        if (variable != null) {
            lastReads[variable.id] =
                    Objects.requireNonNull(lastReads[variable.id]).previous();
        }
    }
}
