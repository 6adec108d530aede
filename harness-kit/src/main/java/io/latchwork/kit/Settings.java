package io.latchwork.kit;

/** The options of the command that a check needs. They arrive as system properties, so Maven or an IDE can set them. */
public final class Settings {
    public static final String DEEP = "latchwork.deep";
    public static final String SEED = "latchwork.seed";
    public static final long DEFAULT_SEED = 1;

    private Settings() {}

    public static boolean deep() {
        return Boolean.getBoolean(DEEP);
    }

    /** Returns the first bound, or under {@code --deep} the second. */
    public static int bound(int usual, int deep) {
        return deep() ? deep : usual;
    }

    public static long seed() {
        return Long.getLong(SEED, DEFAULT_SEED);
    }
}
