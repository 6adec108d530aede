package io.latchwork.lockmanager;

import io.latchwork.LockMode;

/**
 * One mode that a backend holds or waits for, like a row of {@code pg_locks}.
 *
 * @param backend the backend's name
 * @param key what is locked
 * @param mode the mode, listed once however often it was taken
 * @param granted false if the backend waits for it
 * @param fastPath true if it is held in the backend's own state, and not in the shared table
 * @param <K> the type of key
 */
public record LockStatus<K>(String backend, K key, LockMode mode, boolean granted, boolean fastPath) {}
