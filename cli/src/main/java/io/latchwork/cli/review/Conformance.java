package io.latchwork.cli.review;

import io.latchwork.cli.Harness;
import io.latchwork.cli.run.Result;
import io.latchwork.kit.Verdict;
import java.util.List;
import java.util.Optional;

/** Whether a key's code still does what its proved protocol says, as the model harness found. */
record Conformance(String key, Verdict verdict, String bounds) {
    private static final String CHECK = "followsItsModel";
    private static final String PARTING = "the code parts from ";

    /** Any of the key's checks can find the two apart, and one check is there to show that they agree on every step. */
    static Conformance of(String key, List<Result> results) {
        List<Result> own = results.stream()
                .filter(result -> result.key().equals(key) && result.harness().equals(Harness.MODEL.toString()))
                .toList();
        Optional<Result> telling = own.stream()
                .filter(result -> result.bounds().startsWith(PARTING))
                .findFirst()
                .or(() -> own.stream()
                        .filter(result -> result.name().equals(CHECK))
                        .findFirst());
        return telling.map(result -> new Conformance(key, result.verdict(), result.bounds()))
                .orElse(new Conformance(key, Verdict.INCOMPLETE, CHECK + " did not run"));
    }

    @Override
    public String toString() {
        return key + ": " + verdict + ": " + bounds;
    }
}
