package io.latchwork.checker.scale;

import java.util.concurrent.atomic.AtomicInteger;

/** One thread writes x once; n threads read it once. 2^n executions. */
public final class Readers extends Scale {
    private final AtomicInteger x = new AtomicInteger();

    public Readers(String... size) {
        super(size);
    }

    @Override
    protected int threads() {
        return n + 1;
    }

    @Override
    protected void body(int id) {
        if (id == 0) {
            x.setRelease(42);
        } else {
            x.getAcquire();
        }
    }
}
