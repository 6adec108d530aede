package io.latchwork.cli.mutants;

import org.jspecify.annotations.Nullable;

/**
 * What became of one mutant, as it appears in JSON.
 *
 * @param check the check that caught it, or else one that hung or crashed on it
 * @param reason that check's failure, the recorded reason why it changes no behaviour, or why nothing caught it
 */
public record Trial(
        String key,
        String name,
        String kind,
        String file,
        int line,
        String diff,
        Status status,
        @Nullable String check,
        String reason,
        double seconds) {
    /** Only a counter-example is a catch. A check that hangs or runs out of time leaves the mutant unfinished. */
    public enum Status {
        CAUGHT,
        EQUIVALENT,
        SURVIVED,
        UNFINISHED,
        NOT_TRIED
    }

    /** Returns the reason, after the check that it concerns. */
    String story() {
        return check == null ? reason : check + ": " + reason;
    }

    /** Returns the verdict if some checks were left out, any of which might have caught a survivor. */
    Trial withoutSomeChecks() {
        String why = "nothing caught it, but some checks did not finish without a mutant";
        return status == Status.SURVIVED
                ? new Trial(key, name, kind, file, line, diff, Status.UNFINISHED, null, why, seconds)
                : this;
    }

    static Trial of(Mutant mutant, Status status, @Nullable String check, String reason, double seconds) {
        return new Trial(
                mutant.key(),
                mutant.name(),
                mutant.kind().toString(),
                mutant.file(),
                mutant.lines().get(0),
                mutant.diff(),
                status,
                check,
                reason,
                seconds);
    }
}
