package io.latchwork.internal;

import org.jspecify.annotations.Nullable;

/** A key in the {@link SharedTable} that the library made, and that no user's key can equal. */
public record OwnKey(Object subject) {
    /** Written out, because a release calls it, and a record's own allocates when it is first called. */
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof OwnKey key && subject.equals(key.subject);
    }

    @Override
    public int hashCode() {
        return subject.hashCode();
    }
}
