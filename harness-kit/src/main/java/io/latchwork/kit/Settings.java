package io.latchwork.kit;

import java.nio.file.Path;

/** The options of the command that a check needs. They arrive as system properties, so Maven or an IDE can set them. */
public final class Settings {
    public static final String DEEP = "latchwork.deep";
    public static final String SEED = "latchwork.seed";
    public static final String UNIT_TESTS = "latchwork.unitTests";
    public static final String EXECUTED = "latchwork.executed";
    public static final String CHECKOUT = "latchwork.checkout";
    public static final String SOURCES = "latchwork.sources";
    public static final String BASE_CLASS_PATH = "latchwork.baseClassPath";
    public static final String OTHER_CHECKER = "latchwork.otherChecker";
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

    /** Returns the root of the checkout. Maven runs tests one folder below it. */
    public static Path checkout() {
        return Path.of(System.getProperty(CHECKOUT, "..")).toAbsolutePath().normalize();
    }

    /** Returns the tree whose algorithms and models are being checked: the checkout, or a patched copy of them. */
    public static Path sources() {
        return checkout().resolve(System.getProperty(SOURCES, ""));
    }
}
