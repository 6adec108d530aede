package io.latchwork.lockmanager;

/** The subject of a lock that stands for one backend's hold on a key, and is released when that hold goes. */
final class Departure {
    final Object key;

    Departure(Object key) {
        this.key = key;
    }
}
