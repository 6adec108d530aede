package io.latchwork.properties;

import java.io.IOException;

/** The kinds of thing that a user's callback can throw. */
public final class Fault {
    private Fault() {}

    public static Throwable choose(int choice) {
        return switch (choice % 3) {
            case 0 -> new IOException("injected");
            case 1 -> new IllegalStateException("injected");
            default -> new StackOverflowError("injected");
        };
    }

    /** Throws the fault, unless it is null. */
    public static void raise(Throwable fault) throws IOException {
        if (fault instanceof IOException checked) {
            throw checked;
        } else if (fault instanceof RuntimeException unchecked) {
            throw unchecked;
        } else if (fault != null) {
            throw (Error) fault;
        }
    }
}
