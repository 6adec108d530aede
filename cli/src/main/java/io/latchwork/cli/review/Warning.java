package io.latchwork.cli.review;

/** Something in a change that a reviewer should look at though no check fails, as it appears in JSON. */
record Warning(Kind kind, String file, String message) {
    enum Kind {
        WEAKER_ACCESS,
        MODEL_NOT_CHANGED,
        CHECK_REMOVED,
        BOUND_LOWERED,
        KNOWN_BUG_LOST,
        NOT_EXECUTED,
        NO_CONCURRENT_CHECK,
        NOT_RACED,
        MUTANTS_SURVIVE,
        MUTANTS_NOT_TRIED,
        CLAIM_CHANGED,
        BASE_INVARIANTS_KEPT,
        WRITE_NOT_RACED
    }
}
