package io.latchwork.lockmanager;

/** The subject of a lock that stands for the modes that one backend held on a key at some moment. */
final class Departure {
    final Object key;

    Departure(Object key) {
        this.key = key;
    }
}
