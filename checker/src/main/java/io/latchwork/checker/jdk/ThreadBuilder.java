package io.latchwork.checker.jdk;

import io.latchwork.checker.memory.Mode;
import io.latchwork.checker.program.ValueType;
import io.latchwork.checker.runtime.Accesses;
import io.latchwork.checker.runtime.Cell;
import io.latchwork.checker.runtime.Strand;
import io.latchwork.checker.step.Operation;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What {@code Thread.ofPlatform()} and {@code Thread.ofVirtual()} return. A builder is not thread-safe, so its state is
 * plain variables. A factory is, and keeps the options that its builder had.
 *
 * @param <B> the kind of builder
 */
abstract class ThreadBuilder<B extends ModelThread.Builder> implements ModelThread.Builder {
    private static final long UNNUMBERED = -1;

    /** What is null is left as a new thread has it. */
    private record Options(
            @Nullable String name,
            @Nullable Boolean daemon,
            @Nullable Integer priority,
            ModelThread.@Nullable UncaughtExceptionHandler handler) {}

    static final class Platform extends ThreadBuilder<OfPlatform> implements OfPlatform {
        @Override
        public OfPlatform daemon(boolean on) {
            return set(super.daemon, on);
        }

        @Override
        public OfPlatform daemon() {
            return daemon(true);
        }

        @Override
        public OfPlatform priority(int newPriority) {
            return set(super.priority, ModelThread.validPriority(newPriority));
        }

        @Override
        public OfPlatform stackSize(long bytes) {
            if (bytes < 0) {
                throw new IllegalArgumentException("a negative stack size: " + bytes);
            }
            return this;
        }

        @Override
        OfPlatform self() {
            return this;
        }

        @Override
        ModelThread newThread(Runnable task, @Nullable String threadName) {
            return threadName == null ? new ModelThread(task) : new ModelThread(task, threadName);
        }
    }

    static final class Virtual extends ThreadBuilder<OfVirtual> implements OfVirtual {
        @Override
        OfVirtual self() {
            return this;
        }

        @Override
        ModelThread newThread(Runnable task, @Nullable String threadName) {
            return new ModelVirtualThread(task, threadName);
        }
    }

    private final Cell name = unset("name");
    private final Cell daemon = unset("daemon");
    private final Cell priority = unset("priority");
    private final Cell handler = unset("handler");
    private final Cell number = Strand.current().newCell(this, "number", ValueType.LONG, UNNUMBERED);

    abstract B self();

    abstract ModelThread newThread(Runnable task, @Nullable String threadName);

    @Override
    public B name(String newName) {
        set(name, Objects.requireNonNull(newName));
        return set(number, UNNUMBERED);
    }

    @Override
    public B name(String prefix, long start) {
        Objects.requireNonNull(prefix);
        if (start < 0) {
            throw new IllegalArgumentException("'start' is negative");
        }
        set(name, prefix);
        return set(number, start);
    }

    @Override
    public B uncaughtExceptionHandler(ModelThread.UncaughtExceptionHandler newHandler) {
        return set(handler, Objects.requireNonNull(newHandler));
    }

    @Override
    public ModelThread unstarted(Runnable task) {
        Objects.requireNonNull(task);
        long next = nextNumber();
        if (next != UNNUMBERED) {
            set(number, next + 1);
        }
        return build(task, options(), next);
    }

    @Override
    public ModelThread start(Runnable task) {
        ModelThread thread = unstarted(task);
        thread.start();
        return thread;
    }

    @Override
    public ModelThreadFactory factory() {
        Options options = options();
        long first = nextNumber();
        Cell counter = Strand.current().newCell(this, "factory's number", ValueType.LONG, first);
        return task -> build(
                Objects.requireNonNull(task),
                options,
                first == UNNUMBERED
                        ? UNNUMBERED
                        : Strand.current().perform(Operation.GET_AND_ADD, counter, Mode.VOLATILE, 0, 1));
    }

    final B set(Cell option, Object value) {
        Accesses.write(Strand.current(), option, Mode.PLAIN, value);
        return self();
    }

    private ModelThread build(Runnable task, Options options, long suffix) {
        ModelThread thread = newThread(task, suffix == UNNUMBERED ? options.name : options.name + suffix);
        if (options.daemon != null) {
            thread.control.daemon.set(options.daemon);
        }
        if (options.priority != null) {
            thread.control.priority.set(options.priority);
        }
        if (options.handler != null) {
            thread.control.handler.set(options.handler);
        }
        return thread;
    }

    private Options options() {
        return new Options(
                (String) get(name),
                (Boolean) get(daemon),
                (Integer) get(priority),
                (ModelThread.UncaughtExceptionHandler) get(handler));
    }

    private long nextNumber() {
        return (long) Objects.requireNonNull(get(number));
    }

    private Cell unset(String option) {
        return Strand.current().newCell(this, option, ValueType.REFERENCE, null);
    }

    private static @Nullable Object get(Cell option) {
        return Accesses.read(Strand.current(), option, Mode.PLAIN);
    }
}
