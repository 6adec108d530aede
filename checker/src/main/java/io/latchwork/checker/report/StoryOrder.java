package io.latchwork.checker.report;

import io.latchwork.checker.memory.Event;
import io.latchwork.checker.schedule.Cell;
import io.latchwork.checker.schedule.Strand;
import io.latchwork.checker.schedule.Trace.Step;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Puts steps in the order that is easiest to believe. The search runs each thread as far as it can and lets later
 * ones read old values; here a read is moved before the write that it missed wherever that can be done, so that one
 * that still looks stale needs weak memory.
 */
final class StoryOrder {
    /** Sorting is cubic at worst, and nobody reads a longer story. */
    private static final int MAX_STEPS = 2_000;

    private final List<Step> left;

    private StoryOrder(List<Step> steps) {
        left = new ArrayList<>(steps);
    }

    static List<Step> of(List<Step> steps) {
        if (steps.size() > MAX_STEPS) {
            return steps;
        }
        StoryOrder order = new StoryOrder(steps);
        List<Step> story = new ArrayList<>();
        while (!order.left.isEmpty()) {
            Strand last = story.isEmpty() ? null : story.get(story.size() - 1).strand();
            story.add(order.left.remove(order.next(last)));
        }
        return story;
    }

    /** The first step left can always be told, if only by making some read stale. */
    private int next(@Nullable Strand last) {
        int earliest = -1;
        Set<Strand> seen = new HashSet<>();
        for (int index = 0; index < left.size(); index++) {
            Step step = left.get(index);
            if (seen.add(step.strand()) && isPossible(index) && !overtakes(step)) {
                if (step.strand() == last) {
                    return index;
                }
                earliest = earliest < 0 ? index : earliest;
            }
        }
        return Math.max(earliest, 0);
    }

    private boolean isPossible(int index) {
        Step step = left.get(index);
        Event event = step.event();
        for (Step earlier : left.subList(0, index)) {
            Cell cell = earlier.cell();
            boolean starts = cell != null
                    && earlier.verb().equals("start")
                    && cell.holder() == step.strand().control();
            boolean isRead = event != null && event.source() != null && earlier.event() == event.source();
            boolean conflicts = cell != null
                    && cell == step.cell()
                    && (event == null || earlier.event() == null)
                    && (step.write() || earlier.write());
            if (starts || isRead || conflicts) {
                return false;
            }
        }
        return true;
    }

    /** Whether it is a write, and an earlier write there or a read of one is still to be told. */
    private boolean overtakes(Step step) {
        Event write = step.event();
        if (write == null || !write.writes()) {
            return false;
        }
        for (Step other : left) {
            Event event = other.event();
            Event base = event == null || event.writes() ? event : event.source();
            if (other.cell() == step.cell() && base != null && base.position() < write.position()) {
                return true;
            }
        }
        return false;
    }
}
