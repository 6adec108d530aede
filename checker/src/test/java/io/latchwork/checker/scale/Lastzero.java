package io.latchwork.checker.scale;

import java.util.concurrent.atomic.AtomicIntegerArray;

/** Thread j sets a[j] to a[j - 1] + 1, while one more scans from a[n] down to the first zero. */
public final class Lastzero extends Scale {
    private final AtomicIntegerArray a = new AtomicIntegerArray(n + 1);

    public Lastzero(String... size) {
        super(size);
    }

    @Override
    protected int threads() {
        return n + 1;
    }

    @Override
    protected void body(int id) {
        if (id == 0) {
            int i = n;
            while (a.getAcquire(i) != 0) {
                i--;
            }
        } else {
            a.setRelease(id, a.getAcquire(id - 1) + 1);
        }
    }
}
