package io.latchwork.checker.report;

import io.latchwork.checker.execution.Action;
import io.latchwork.checker.execution.Execution;
import io.latchwork.checker.memory.Event;
import io.latchwork.checker.step.Operation;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiPredicate;

/**
 * Puts steps in the order that is easiest to believe. The search runs each thread as far as it can and lets later
 * ones read old values; here a read is moved before the write that it missed wherever that can be done, so that one
 * that still looks stale needs weak memory.
 */
final class StoryOrder {
    /** Sorting is cubic at worst, and nobody reads a longer story. */
    private static final int MAX_STEPS = 2_000;

    private final Execution execution;
    private final List<Action> left;
    private final BiPredicate<Action, Action> mustPrecede;

    private StoryOrder(Execution execution, List<Action> steps, BiPredicate<Action, Action> mustPrecede) {
        this.mustPrecede = mustPrecede;
        this.execution = execution;
        left = new ArrayList<>(steps);
    }

    static List<Action> of(Execution execution, List<Action> steps, BiPredicate<Action, Action> mustPrecede) {
        if (steps.size() > MAX_STEPS) {
            return steps;
        }
        StoryOrder order = new StoryOrder(execution, steps, mustPrecede);
        List<Action> story = new ArrayList<>();
        while (!order.left.isEmpty()) {
            story.add(order.left.remove(order.next(story.isEmpty() ? -1 : story.get(story.size() - 1).thread)));
        }
        return story;
    }

    /** The first step left can always be told, if only by making some read stale. */
    private int next(int lastThread) {
        int earliest = -1;
        int join = 0; // switching to a thread only to join another is put off
        Set<Integer> seen = new HashSet<>();
        for (int index = 0; index < left.size(); index++) {
            Action step = left.get(index);
            if (seen.add(step.thread) && isPossible(index) && !overtakes(step)) {
                if (step.thread == lastThread) {
                    return index;
                }
                if (step.step.operation == Operation.JOIN) {
                    join = index;
                } else if (earliest < 0) {
                    earliest = index;
                }
            }
        }
        return earliest < 0 ? join : earliest;
    }

    private boolean isPossible(int index) {
        Action step = left.get(index);
        for (Action earlier : left.subList(0, index)) {
            boolean starts = earlier == execution.thread(step.thread).spawnedBy;
            boolean isRead = step.isAccess()
                    && earlier.isAccess()
                    && earlier.event() == step.event().source();
            boolean conflicts = isSameVariable(step, earlier)
                    && (step.isPlain() || earlier.isPlain())
                    && (step.writes() || earlier.writes());
            if (starts || isRead || conflicts || mustPrecede.test(earlier, step)) {
                return false;
            }
        }
        return true;
    }

    /** Whether it is an atomic write, and an earlier write there or a read of one is still to be told. */
    private boolean overtakes(Action step) {
        if (!step.writes() || step.isPlain()) {
            return false;
        }
        for (Action other : left) {
            if (isSameVariable(step, other) && !other.isPlain()) {
                Event base = other.writes() ? other.event() : other.event().source();
                if (base != null && base.position() < step.event().position()) {
                    return true;
                }
            }
        }
        return false;
    }

    private static boolean isSameVariable(Action a, Action b) {
        return a.isAccess() && b.isAccess() && a.variable() == b.variable();
    }
}
