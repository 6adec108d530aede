package io.latchwork.checker.schedule;

import org.jspecify.annotations.Nullable;

/** What an operation does on seeing a value. It must have no effects: the search tries it on many values. */
@FunctionalInterface
public interface Rule {
    /** The answers that are not a value to write. */
    enum Answer {
        READ_ONLY,
        BLOCKED
    }

    Rule READ = seen -> Answer.READ_ONLY;

    /** Returns the value to write in the same atomic step, or an {@link Answer}. */
    @Nullable
    Object on(@Nullable Object seen);
}
