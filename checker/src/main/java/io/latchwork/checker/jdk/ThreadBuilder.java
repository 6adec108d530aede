package io.latchwork.checker.jdk;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What {@code Thread.ofPlatform()} and {@code Thread.ofVirtual()} return. */
final class ThreadBuilder implements ModelThread.Builder.OfPlatform, ModelThread.Builder.OfVirtual {
    private final boolean virtual;
    private boolean daemon;
    private @Nullable String name;

    ThreadBuilder(boolean virtual) {
        this.virtual = virtual;
        this.daemon = virtual;
    }

    @Override
    public ThreadBuilder name(String newName) {
        name = Objects.requireNonNull(newName);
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
        ModelThread thread = name == null ? new ModelThread(task) : new ModelThread(task, name);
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
