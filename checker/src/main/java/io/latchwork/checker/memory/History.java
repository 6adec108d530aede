package io.latchwork.checker.memory;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One thread's events in program order (sb), and what the thread has come to know through them. */
public final class History {
    final int id;
    final List<Event> events = new ArrayList<>();
    private final ExecutionGraph graph;

    Clock happensBefore;
    Clock causes;

    /** What the last release fence lets later writes carry. */
    Clock releasedByFence = Clock.ZERO;

    /** What the reads so far would bring if an acquire fence followed. */
    Clock acquirableByFence = Clock.ZERO;

    History(ExecutionGraph graph, int id, @Nullable History parent) {
        this.graph = graph;
        this.id = id;
        this.happensBefore = parent == null ? Clock.ZERO : parent.happensBefore;
        this.causes = parent == null ? Clock.ZERO : parent.causes;
    }

    public int id() {
        return id;
    }

    /** Whether the event, or a plain access just before it, happens before whatever this thread does next. */
    public boolean knows(int thread, int index) {
        return thread == id || happensBefore.includes(thread, index);
    }

    /** Whether the thread has come this far only by way of the event. */
    public boolean dependsOn(Event event) {
        return event.isIn(causes);
    }

    public boolean knows(Event event) {
        return knows(event.thread, event.index);
    }

    public long nanos() {
        return happensBefore.nanos();
    }

    public void advanceTimeTo(long nanos) {
        happensBefore = happensBefore.at(nanos);
    }

    public int nextIndex() {
        return events.size() + 1;
    }

    int stamp() {
        return graph.size();
    }
}
