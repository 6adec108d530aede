package io.latchwork.cli;

import java.util.Locale;

/** The algorithms. A key is also the name of its package in every module. */
enum Key {
    LWLOCK,
    WAITUNTILFREE,
    GROUPCOMMIT;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
