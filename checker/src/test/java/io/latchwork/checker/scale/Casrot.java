package io.latchwork.checker.scale;

import java.util.concurrent.atomic.AtomicInteger;

/** Thread i of n tries once to move x from i - 1 to i. */
public final class Casrot extends Scale {
    private final AtomicInteger x = new AtomicInteger();

    public Casrot(String... size) {
        super(size);
    }

    @Override
    protected int threads() {
        return n;
    }

    @Override
    protected void body(int id) {
        x.compareAndExchangeRelease(id, id + 1);
    }
}
