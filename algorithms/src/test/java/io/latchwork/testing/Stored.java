package io.latchwork.testing;

import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.Objects;

/** Finds the files that earlier releases wrote, whichever folder the tests run in. */
public final class Stored {
    private Stored() {}

    /** Returns a folder of the tests' resources, named from {@code io/latchwork}. */
    public static Path folder(String name) {
        try {
            return Path.of(Objects.requireNonNull(Stored.class.getResource("/io/latchwork/" + name), name)
                    .toURI());
        } catch (URISyntaxException e) {
            throw new AssertionError(e);
        }
    }
}
