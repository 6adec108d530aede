package io.latchwork.checker.linearizable;

/**
 * What a call came to, as data that outlives its run.
 *
 * @param key equal for results that are equal
 * @param text for people; empty for a {@code void} method that returned
 * @param hasStranger whether an object in it equals none that the specification is known to return
 */
record Value(String key, String text, boolean hasStranger) {
    static final Value NOTHING = new Value("", "", false);

    @Override
    public String toString() {
        return CallTable.oneLine(text);
    }
}
