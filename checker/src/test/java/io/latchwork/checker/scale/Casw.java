package io.latchwork.checker.scale;

import java.util.concurrent.atomic.AtomicInteger;

/** Each of n threads tries once to move x from 0 to 1, then stores a value of its own. */
public final class Casw extends Scale {
    private final AtomicInteger x = new AtomicInteger();

    public Casw(String... size) {
        super(size);
    }

    @Override
    protected int threads() {
        return n;
    }

    @Override
    protected void body(int id) {
        x.compareAndExchangeRelease(0, 1);
        x.setRelease(id + 3);
    }
}
