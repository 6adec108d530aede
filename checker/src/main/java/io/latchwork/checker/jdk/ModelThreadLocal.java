package io.latchwork.checker.jdk;

import io.latchwork.checker.memory.Mode;
import io.latchwork.checker.runtime.Accesses;
import io.latchwork.checker.runtime.Cell;
import io.latchwork.checker.runtime.Strand;
import io.latchwork.checker.runtime.ThreadControl;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Stands in for {@link ThreadLocal}, whose values would outlive an execution on the pooled threads. */
public class ModelThreadLocal {
    static final Object UNSET = new Object();

    public ModelThreadLocal() {}

    public static ModelThreadLocal withInitial(Supplier<?> supplier) {
        Objects.requireNonNull(supplier);
        return new ModelThreadLocal() {
            @Override
            protected Object initialValue() {
                return supplier.get();
            }
        };
    }

    protected @Nullable Object initialValue() {
        return null;
    }

    public @Nullable Object get() {
        Object value = Accesses.read(Strand.current(), cell(), Mode.PLAIN);
        return value == UNSET ? store(initialValue()) : value;
    }

    public void set(@Nullable Object value) {
        store(value);
    }

    public void remove() {
        store(UNSET);
    }

    private @Nullable Object store(@Nullable Object value) {
        Accesses.write(Strand.current(), cell(), Mode.PLAIN, value);
        return value;
    }

    private Cell cell() {
        return cell(ThreadControl.current());
    }

    Cell cell(ThreadControl thread) {
        return thread.threadLocal(this, UNSET);
    }
}
