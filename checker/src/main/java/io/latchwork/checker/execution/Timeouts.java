package io.latchwork.checker.execution;

import io.latchwork.checker.memory.Event;
import java.util.ArrayDeque;
import java.util.Deque;

/** The late timeouts of the present execution. Each came when nothing else could happen, so all before it has settled. */
final class Timeouts {
    private final Deque<Integer> stamps = new ArrayDeque<>();

    /** The stamp of the last one's event, or 0 if there has been none. */
    int lastStamp() {
        return stamps.isEmpty() ? 0 : stamps.getLast();
    }

    void add(Event timeout) {
        stamps.addLast(timeout.stamp());
    }

    void removeLast() {
        stamps.removeLast();
    }
}
