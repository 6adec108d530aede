package io.latchwork.cli.mutants;

import io.latchwork.cli.Harness;
import io.latchwork.cli.library.Coverage;
import io.latchwork.cli.options.Choices;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A check or a unit test that passes on the unchanged library.
 *
 * @param code a fingerprint of its own code
 * @param library a fingerprint of the library that it ran on
 * @param lines the lines that it executed, by source file
 */
public record Check(
        String key,
        Harness harness,
        String name,
        String code,
        String library,
        double seconds,
        Map<String, Set<Integer>> lines) {

    /** Returns the checks of a run that another part of the command has watched. */
    public static List<Check> of(Coverage.Reach reach) {
        return reach.lines().entrySet().stream()
                .map(entry -> new Check(
                        entry.getKey().key(),
                        Choices.parse(
                                "harness", Harness.values(), entry.getKey().harness()),
                        entry.getKey().name(),
                        "",
                        "",
                        entry.getKey().seconds(),
                        entry.getValue()))
                .toList();
    }

    String fullName() {
        return key + " " + harness + " " + name;
    }

    /** Returns a name that changes when the check is edited. */
    String edition() {
        return fullName() + " " + code;
    }

    boolean isUnitTest() {
        return name.contains(".");
    }

    boolean reaches(Mutant mutant) {
        return !Collections.disjoint(mutant.lines(), lines.getOrDefault(mutant.file(), Set.of()));
    }
}
