package io.latchwork.checker.program;

/** Class names as the user knows them. */
public final class Names {
    private static final String STAND_IN_PREFIX = "io.latchwork.checker.jdk.Model";
    private static final String FILES_PREFIX = "io.latchwork.checker.jdk.files.Model";

    private Names() {}

    /** Undoes the renaming of JDK classes, in a name or in any text that has such names. */
    public static String original(String text) {
        return text.replace(Program.COPY_PREFIX, "")
                .replace(STAND_IN_PREFIX, "")
                .replace(FILES_PREFIX, "");
    }

    /** Without its package and outer class, unless it has no name of its own. */
    public static String simple(String className) {
        String name = original(className);
        name = name.substring(name.lastIndexOf('.') + 1);
        int lambda = name.indexOf("$$Lambda");
        if (lambda >= 0) {
            return "lambda";
        }
        String inner = name.substring(name.lastIndexOf('$') + 1);
        return inner.isEmpty() || Character.isDigit(inner.charAt(0)) ? name : inner;
    }
}
