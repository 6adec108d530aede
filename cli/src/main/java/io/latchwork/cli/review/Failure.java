package io.latchwork.cli.review;

import io.latchwork.cli.run.Job;
import io.latchwork.cli.run.Result;
import io.latchwork.kit.Verdict;
import java.util.List;

/** A check that failed, and what the same check says of the base's library and models. This is how it is in JSON. */
record Failure(String key, String harness, String name, Origin origin, String onBase) {
    private static final String LINKAGE_ERROR = ".*(NoSuchMethod|NoSuchField|NoClassDefFound)Error.*";

    enum Origin {
        NEW,
        OLD,
        UNKNOWN
    }

    static Failure of(Job job, List<Result> onBase) {
        if (onBase.isEmpty()) {
            return unknown(job, "the base has no such check");
        }
        // To the model checker, a missing method is one more exception in a thread.
        if (onBase.stream().anyMatch(result -> result.bounds().matches(LINKAGE_ERROR))) {
            return unknown(job, "the check uses code that the base does not have");
        }
        Verdict verdict = Result.worst(onBase);
        Origin origin = verdict.passed() ? Origin.NEW : verdict == Verdict.FAILED ? Origin.OLD : Origin.UNKNOWN;
        return of(
                job,
                origin,
                verdict + ": " + Result.having(verdict, onBase).get(0).bounds());
    }

    static Failure unknown(Job job, String why) {
        return of(job, Origin.UNKNOWN, why);
    }

    private static Failure of(Job job, Origin origin, String onBase) {
        return new Failure(job.key(), job.harness().toString(), job.names().get(0), origin, onBase);
    }
}
