package io.latchwork.checker.disk;

import java.util.Locale;

/** A scenario's text and bytes, as they stand in one line of a report. */
final class Quoted {
    private static final int MAX_BYTES_SHOWN = 24;

    private Quoted() {}

    static String text(String text) {
        return '"' + escaped(text) + '"';
    }

    /** A path, relative to the working directory even if the code has made it absolute. */
    static String name(String path) {
        String relative = path.replaceFirst("^/" + Tree.WORKING_DIRECTORY + "(/|$)", "");
        return relative.isEmpty() ? "." : escaped(relative);
    }

    private static String escaped(String text) {
        StringBuilder shown = new StringBuilder();
        text.chars()
                .forEach(c -> shown.append(
                        switch (c) {
                            case '\n' -> "\\n";
                            case '"', '\\' -> "\\" + (char) c;
                            default ->
                                Character.isISOControl(c)
                                        ? String.format(Locale.ROOT, "\\x%02x", c)
                                        : String.valueOf((char) c);
                        }));
        return shown.toString();
    }

    /** Such as {@code 3 bytes ("abc")}. Only a few bytes are shown: as text if they are that, or else in hex. */
    static String bytes(long count, String first) {
        String counted = count + (count == 1 ? " byte" : " bytes");
        if (count == 0 || count > MAX_BYTES_SHOWN) {
            return counted;
        }
        if (first.matches("[ -~\\n]*")) {
            return counted + " (" + text(first) + ")";
        }
        StringBuilder hex = new StringBuilder();
        first.chars().forEach(c -> hex.append(String.format(Locale.ROOT, "%02x", c)));
        return counted + " (hex " + hex + ")";
    }

    static String contents(Contents file) {
        byte[] first = file.read(0, MAX_BYTES_SHOWN);
        return bytes(file.length(), Contents.pack(first, first.length));
    }
}
