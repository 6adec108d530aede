package io.latchwork.checker.scale;

import java.util.concurrent.atomic.AtomicIntegerArray;

/** n threads each put four keys into an open-addressed table of 128 slots. They first collide at 12 threads. */
public final class Indexer extends Scale {
    private final AtomicIntegerArray table = new AtomicIntegerArray(128);

    public Indexer(String... size) {
        super(size);
    }

    @Override
    protected int threads() {
        return n;
    }

    @Override
    protected void body(int id) {
        for (int k = 0; k < 4; k++) {
            int key = 11 * k + id;
            int slot = 7 * key % 128;
            while (table.compareAndExchangeRelease(slot, 0, key) != 0) {
                slot = (slot + 1) % 128;
            }
        }
    }
}
