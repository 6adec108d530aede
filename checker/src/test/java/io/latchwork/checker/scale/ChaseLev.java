package io.latchwork.checker.scale;

import java.lang.invoke.VarHandle;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;

/** The owner of a Chase-Lev deque pushes five, pops three and pushes two, while n thieves try one steal each. */
public final class ChaseLev extends Scale {
    private final AtomicLong bottom = new AtomicLong();
    private final AtomicLong top = new AtomicLong();
    private final AtomicLongArray slots = new AtomicLongArray(10);

    public ChaseLev(String... size) {
        super(size);
    }

    @Override
    protected int threads() {
        return n + 1;
    }

    @Override
    protected void body(int id) {
        if (id > 0) {
            steal();
            return;
        }
        for (int i = 1; i <= 5; i++) {
            push(i);
        }
        for (int i = 0; i < 3; i++) {
            pop();
        }
        for (int i = 6; i <= 7; i++) {
            push(i);
        }
    }

    private void push(long item) {
        long b = bottom.getOpaque();
        if (b - top.getAcquire() >= 10) {
            return;
        }
        slots.setOpaque((int) (b % 10), item);
        bottom.setRelease(b + 1);
    }

    private long pop() {
        long b = bottom.getOpaque();
        bottom.setOpaque(b - 1);
        VarHandle.fullFence();
        long t = top.getOpaque();
        if (b <= t) {
            bottom.setOpaque(b);
            return -1;
        }
        long item = slots.getOpaque((int) ((b - 1) % 10));
        if (b - t > 1) {
            return item;
        }
        boolean won = top.compareAndSet(t, t + 1);
        bottom.setOpaque(b);
        return won ? item : -1;
    }

    private long steal() {
        long t = top.getOpaque();
        VarHandle.fullFence();
        if (bottom.getAcquire() <= t) {
            return -1;
        }
        long item = slots.getOpaque((int) (t % 10));
        return top.compareAndExchangeRelease(t, t + 1) == t ? item : -1;
    }
}
