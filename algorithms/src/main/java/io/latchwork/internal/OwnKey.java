package io.latchwork.internal;

/** A key in the {@link SharedTable} that the library made, and that no user's key can equal. */
public record OwnKey(Object subject) {}
