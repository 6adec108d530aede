package io.latchwork.testing;

import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.function.Executable;

public final class Refusals {
    private Refusals() {}

    /** Asserts that a call throws, with a message that names the cause. */
    public static <T extends Throwable> T assertRefused(Class<T> type, String cause, Executable call) {
        T thrown = assertThrows(type, call);
        assertTrue(thrown.getMessage().contains(cause), thrown.getMessage());
        return thrown;
    }
}
