package io.latchwork.cli.bugs;

import io.latchwork.checker.orderings.Access;
import io.latchwork.checker.orderings.Weakening;
import io.latchwork.cli.Key;
import io.latchwork.cli.library.Classes;
import io.latchwork.cli.run.Result;
import io.latchwork.kit.Verdict;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What came of weakening one access in one way, as it appears in JSON.
 *
 * @param key the algorithm whose scenarios were run last on it
 * @param check the check that failed or did not finish, with its counter-example
 */
record Site(
        String key,
        String name,
        String file,
        int line,
        String from,
        String to,
        Status status,
        List<String> caughtBy,
        @Nullable Result check) {

    /** In the order in which one key's finding overrules another's, for an access that several use. */
    enum Status {
        NOT_SHOWN,
        INCOMPLETE,
        NEEDED
    }

    static Site of(Key key, Weakening weakening, @Nullable Result notPassed) {
        Access access = weakening.access();
        boolean needed = notPassed != null && notPassed.verdict() == Verdict.FAILED;
        return new Site(
                key.toString(),
                weakening.description(),
                Classes.sourceOf(access.type()),
                access.line(),
                access.description(),
                weakening.to(),
                notPassed == null ? Status.NOT_SHOWN : needed ? Status.NEEDED : Status.INCOMPLETE,
                needed && notPassed != null ? List.of(notPassed.harness()) : List.of(),
                notPassed == null ? null : notPassed.withoutRepeat());
    }
}
