package io.latchwork.checker.jdk;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What {@code Thread.ofPlatform()} and {@code Thread.ofVirtual()} return. */
final class ThreadBuilder implements ModelThread.Builder.OfPlatform, ModelThread.Builder.OfVirtual {
    private final boolean virtual;
    private boolean daemon;
    private @Nullable String name;

/** Negative if names are not numbered. */
private long number = -1;

    ThreadBuilder(boolean virtual) {
        this.virtual = virtual;
        this.daemon = virtual;
    }

    @Override
    public ThreadBuilder name(String newName) {
        name = Objects.requireNonNull(newName); number = -1; return this; }

@Override
public ThreadBuilder name(String prefix, long start) {
 if (start < 0) { throw new IllegalArgumentException("'start' is negative"); }
 name(prefix);
 number = start;
 return this;
}

    @Override
    public ThreadBuilder daemon(boolean on) {
        daemon = on;
        return this;
    }

    @Override
    public ThreadBuilder daemon() {
        return daemon(true);
    }

    @Override
    public ModelThread unstarted(Runnable task) {
        ModelThread thread = name == null ? new ModelThread(task) : new ModelThread(task, number < 0 ? name : name + number++);
        thread.setDaemon(daemon);
        thread.virtual = virtual;
        return thread;
    }

    @Override
    public ModelThread start(Runnable task) {
        ModelThread thread = unstarted(task);
        thread.start();
        return thread;
    }

    @Override
    public ModelThreadFactory factory() {
        return this::unstarted;
    }
}
