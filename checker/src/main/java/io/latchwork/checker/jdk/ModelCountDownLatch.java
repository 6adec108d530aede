package io.latchwork.checker.jdk;

import io.latchwork.checker.memory.Mode;
import io.latchwork.checker.program.ValueType;
import io.latchwork.checker.schedule.Cell;
import io.latchwork.checker.schedule.Request;
import io.latchwork.checker.schedule.Rule;
import io.latchwork.checker.schedule.Strand;
import io.latchwork.checker.schedule.VirtualTime;
import io.latchwork.checker.schedule.Waits;
import java.util.concurrent.TimeUnit;

/** Stands in for {@link java.util.concurrent.CountDownLatch}. */
public class ModelCountDownLatch {
    private static final Rule AWAIT_ZERO =
            seen -> ValueType.toLong(seen) == 0 ? Rule.Answer.READ_ONLY : Rule.Answer.BLOCKED;
    private static final Rule COUNT_DOWN =
            seen -> ValueType.toLong(seen) == 0 ? Rule.Answer.READ_ONLY : (Object) (ValueType.toLong(seen) - 1);

    private final Cell count;

    @SuppressWarnings("this-escape")
    public ModelCountDownLatch(int count) {
        if (count < 0) {
            throw new IllegalArgumentException("count < 0");
        }
        this.count = Cell.modelling(this, "count", ValueType.LONG, (long) count);
    }

    public void await() throws InterruptedException {
        Waits.interruptibly("await", count, AWAIT_ZERO, VirtualTime.FOREVER);
    }

    public boolean await(long timeout, TimeUnit unit) throws InterruptedException {
        return Waits.interruptibly("await", count, AWAIT_ZERO, unit.toNanos(timeout));
    }

    public void countDown() {
        Strand.current().perform(Request.access("countDown", count, Mode.SYNC_RELEASE, COUNT_DOWN));
    }

    public long getCount() {
        return ValueType.toLong(Strand.current().perform(Request.access("read", count, Mode.SYNC_ACQUIRE, Rule.READ)));
    }
}
