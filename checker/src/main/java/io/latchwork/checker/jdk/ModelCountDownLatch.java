package io.latchwork.checker.jdk;

import io.latchwork.checker.memory.Mode;
import io.latchwork.checker.program.ValueType;
import io.latchwork.checker.runtime.Cell;
import io.latchwork.checker.runtime.Hooks;
import io.latchwork.checker.runtime.Strand;
import io.latchwork.checker.runtime.VirtualTime;
import io.latchwork.checker.runtime.Wait;
import io.latchwork.checker.runtime.Waits;
import io.latchwork.checker.step.Operation;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Stands in for {@link CountDownLatch}. */
public class ModelCountDownLatch {
    private final Cell count;

    @SuppressWarnings("this-escape")
    public ModelCountDownLatch(int count) {
        if (count < 0) {
            throw new IllegalArgumentException("count < 0");
        }
        this.count = Strand.current().newCell(this, "count", ValueType.LONG, (long) count);
    }

    public void await() throws InterruptedException {
        Waits.interruptibly(zero(), VirtualTime.FOREVER);
    }

    public boolean await(long timeout, TimeUnit unit) throws InterruptedException {
        return Waits.interruptibly(zero(), unit.toNanos(timeout));
    }

    public void countDown() {
        Strand.current().perform(Operation.COUNT_DOWN, count, Mode.SYNC_RELEASE, 0, 1);
    }

    public long getCount() {
        return Strand.current().perform(Operation.READ, count, Mode.SYNC_ACQUIRE, 0, 0);
    }

    /** The real text shows the state. */
    @Override
    public String toString() {
        Hooks.needsRealClass(CountDownLatch.class.getName());
        return super.toString();
    }

    private Wait zero() {
        return new Wait(Operation.AWAIT, Operation.TRY_AWAIT, count, 0, 0, true);
    }
}
