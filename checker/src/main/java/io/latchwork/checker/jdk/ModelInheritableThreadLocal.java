package io.latchwork.checker.jdk;

import io.latchwork.checker.memory.Mode;
import io.latchwork.checker.runtime.Accesses;
import io.latchwork.checker.runtime.Cell;
import io.latchwork.checker.runtime.Strand;
import io.latchwork.checker.runtime.ThreadControl;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Stands in for {@link InheritableThreadLocal}. */
public class ModelInheritableThreadLocal extends ModelThreadLocal {
    public ModelInheritableThreadLocal() {}

    protected @Nullable Object childValue(@Nullable Object parentValue) {
        return parentValue;
    }

    /** Gives a thread that the calling thread is making its values. */
    static void handDown(ThreadControl child) {
        for (Object key : List.copyOf(ThreadControl.current().inheritable)) {
            ModelInheritableThreadLocal local = (ModelInheritableThreadLocal) key;
            Object value = Accesses.read(Strand.current(), local.cell(ThreadControl.current()), Mode.PLAIN);
            if (value != UNSET) {
                Accesses.write(Strand.current(), local.cell(child), Mode.PLAIN, local.childValue(value));
            }
        }
    }

    @Override
    final Cell cell(ThreadControl thread) {
        if (thread.inheritable.stream().noneMatch(key -> key == this)) {
            thread.inheritable.add(this);
        }
        return super.cell(thread);
    }
}
