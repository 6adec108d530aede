package io.latchwork.cli.report;

import io.latchwork.kit.Verdict;

/** What a piece of news means to the reader, from the best to the worst. Words say it too: colour is never alone. */
public enum Tone {
    /** No verdict, as for something that was not run. */
    PLAIN,
    GOOD,
    /** Worth a look, but it does not change the exit status. */
    WARNING,
    UNFINISHED,
    BAD;

    public static Tone of(Verdict verdict) {
        return verdict.passed() ? GOOD : verdict == Verdict.FAILED ? BAD : UNFINISHED;
    }
}
