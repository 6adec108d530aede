package io.latchwork.checker.substitute;

import io.latchwork.checker.jdk.Seeds;
import java.util.Random;

/** Draws from {@link Seeds}, so it has no state for threads to share. */
public final class ThreadLocalRandom extends Random {
    private static final long serialVersionUID = 1;
    private static final ThreadLocalRandom INSTANCE = new ThreadLocalRandom();

    private final boolean constructed;

    private ThreadLocalRandom() {
        super(0);
        constructed = true;
    }

    public static ThreadLocalRandom current() {
        return INSTANCE;
    }

    @Override
    @SuppressWarnings("UnsynchronizedOverridesSynchronized")
    public void setSeed(long seed) {
        if (constructed) {
            throw new UnsupportedOperationException();
        }
    }

    @Override
    @SuppressWarnings("UnsynchronizedOverridesSynchronized")
    public double nextGaussian() {
        return new Random(Seeds.next()).nextGaussian();
    }

    @Override
    protected int next(int bits) {
        return (int) (Seeds.next() >>> (Long.SIZE - bits));
    }

    static void localInit() {}
}
