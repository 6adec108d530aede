package io.latchwork.checker.memory;

import java.util.ArrayList;
import java.util.List;

/** One thread's atomic events in program order (sb). The last of them holds what the thread has come to know. */
public final class History {
    final int id;
    final List<Event> events = new ArrayList<>();
    Event last;

    History(Event beginning) {
        id = beginning.thread;
        last = beginning;
        events.add(beginning);
    }

    /** Whether the event is ordered before the thread's next access, which is a write or only a read. */
    public boolean knows(Event event, boolean toWrite) {
        return event.thread == id
                || event.isOrderedBy(last.happensBefore)
                || (!toWrite && event.isOrderedBy(last.fences.forLoads()));
    }

    /** Whether the thread has come this far only by way of the event. */
    public boolean dependsOn(Event event) {
        return event.thread == id || event.isIn(last.causes);
    }

    public int nextIndex() {
        return events.size() + 1;
    }

    void add(Event event) {
        events.add(event);
        last = event;
    }

    void removeLast() {
        events.remove(events.size() - 1);
        last = events.get(events.size() - 1);
    }
}
