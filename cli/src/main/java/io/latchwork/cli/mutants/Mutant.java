package io.latchwork.cli.mutants;

import io.latchwork.cli.library.Classes;
import io.latchwork.cli.library.LibraryCopy;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * One small change of the library.
 *
 * @param name stays the same for as long as the method keeps its name and the changed lines their text
 * @param file the source file, from the root of the checkout
 * @param lines a check must execute one of these to meet the change
 */
public record Mutant(String name, String file, List<Integer> lines, Kind kind, String diff, Maker maker) {
    /** The key under which the classes are counted that belong to no one algorithm. */
    static final String SHARED = "shared";

    /** What was done. The first four come from PIT's usual mutations, and the rest are mistakes of concurrency. */
    public enum Kind {
        CONDITION,
        ARITHMETIC,
        RETURN,
        SKIP_CALL,
        SKIP_WAKE_UP,
        SKIP_SYNC,
        SKIP_SECOND_LOOK,
        SWAP,
        OUT_OF_LOCK,
        READ_AGAIN,
        REUSE_READING,
        SPLIT_UPDATE;

        boolean needsARace() {
            return compareTo(SKIP_SECOND_LOOK) >= 0 || this == SKIP_WAKE_UP;
        }

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT).replace('_', '-');
        }
    }

    /** Makes the classes that the change touches, by their internal names. */
    public interface Maker {
        Map<String, byte[]> classes(LibraryCopy copies) throws IOException;
    }

    static Mutant in(String file, String method, List<Integer> lines, Kind kind, String diff, Maker maker) {
        int text = diff.replaceAll("(?m)^@@.*|\\s", "").hashCode();
        String type = file.replaceAll(".*/|\\.java$", "");
        return new Mutant("%s.%s:%s:%04x".formatted(type, method, kind, text & 0xffff), file, lines, kind, diff, maker);
    }

    Mutant named(String newName) {
        return new Mutant(newName, file, lines, kind, diff, maker);
    }

    String key() {
        return Classes.owner(file).map(Object::toString).orElse(SHARED);
    }

    /** Returns its class and method. */
    String method() {
        return name.substring(0, name.indexOf(':'));
    }

    String place() {
        return file.replaceFirst(".*/", "") + ":" + lines.get(0);
    }

    /** Returns whether the text is its name, or its place such as {@code LWLock.java:120} or {@code LWLock.java}. */
    boolean answersTo(String text) {
        return name.equalsIgnoreCase(text)
                || place().equalsIgnoreCase(text)
                || place().equalsIgnoreCase(text + ":" + lines.get(0));
    }
}
