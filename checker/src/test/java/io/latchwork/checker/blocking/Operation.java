package io.latchwork.checker.blocking;

/** One step of a random program. A thread is written as pairs of characters: an operation's letter and its operand. */
enum Operation {
    SET,
    CLEAR,
    GET,
    /** A compare-and-set loop. */
    ADD,
    SPIN_UNTIL_SET,
    TEST_AND_SET_LOCK,
    TEST_AND_SET_UNLOCK,
    LOCK,
    UNLOCK,
    TRY_LOCK,
    ACQUIRE,
    TRY_ACQUIRE,
    RELEASE,
    PARK_UNTIL_SET,
    UNPARK,
    INTERRUPT,
    WAIT_UNTIL_SET,
    NOTIFY;

    private static final Operation[] ALL = values();

    @SuppressWarnings("EnumOrdinal")
    String on(int operand) {
        return "" + (char) ('a' + ordinal()) + operand;
    }

    static Operation at(String thread, int step) {
        return ALL[thread.charAt(2 * step) - 'a'];
    }

    static int operandAt(String thread, int step) {
        return thread.charAt(2 * step + 1) - '0';
    }
}
