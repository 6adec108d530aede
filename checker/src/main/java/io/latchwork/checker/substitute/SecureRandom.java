package io.latchwork.checker.substitute;

import io.latchwork.checker.jdk.Seeds;
import java.util.Random;

/** Draws from {@link Seeds}, and so is anything but secure. */
public class SecureRandom extends Random {
    private static final long serialVersionUID = 1;

    public SecureRandom() {
        super(0);
    }

    public SecureRandom(byte[] seed) {
        this();
    }

    public static SecureRandom getInstance(String algorithm) {
        return new SecureRandom();
    }

    public static SecureRandom getInstanceStrong() {
        return new SecureRandom();
    }

    public static byte[] getSeed(int length) {
        return new SecureRandom().generateSeed(length);
    }

    public byte[] generateSeed(int length) {
        byte[] seed = new byte[length];
        nextBytes(seed);
        return seed;
    }

    public void setSeed(byte[] seed) {}

    @Override
    @SuppressWarnings("UnsynchronizedOverridesSynchronized")
    public void setSeed(long seed) {}

    @Override
    protected final int next(int bits) {
        return (int) (Seeds.next() >>> (Long.SIZE - bits));
    }
}
