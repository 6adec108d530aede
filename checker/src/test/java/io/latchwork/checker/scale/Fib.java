package io.latchwork.checker.scale;

import java.util.concurrent.atomic.AtomicInteger;

/** Two threads each add the other's variable to their own n times; a third checks both against the Fibonacci bound. */
public final class Fib extends Scale {
    private final AtomicInteger x = new AtomicInteger(1);
    private final AtomicInteger y = new AtomicInteger(1);

    public Fib(String... size) {
        super(size);
    }

    @Override
    protected int threads() {
        return 3;
    }

    @Override
    protected void body(int id) {
        if (id == 2) {
            if (x.getAcquire() > 144 || y.getAcquire() > 144) {
                throw new AssertionError();
            }
            return;
        }
        AtomicInteger mine = id == 0 ? x : y;
        for (int i = 0; i < n; i++) {
            mine.setRelease(x.getAcquire() + y.getAcquire());
        }
    }
}
