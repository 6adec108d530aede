package io.latchwork.checker;

import io.latchwork.checker.search.Tally;
import io.latchwork.checker.step.Fact;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What came of exploring a scenario or replaying a counter-example. {@link #toString} is the report for people. */
public final class Result {
    /** What the search has come across, beside its executions. */
    record Seen(
            Set<String> contended,
            Set<Fact> facts,
            boolean randomness,
            @Nullable Duration longestJump) {}

    private final String scenario;
    private final String title;
    private final String bounds;
    private final SortedSet<String> outcomes;
    private final SortedSet<String> contended;
    private final SortedSet<String> races;
    private final boolean isSampled;
    private final long executions;
    private final long abandoned;
    private final long crashStates;
    private final Duration elapsed;
    private final Verdict verdict;
    private final String reason;
    private final @Nullable CounterExample counterExample;
    private final @Nullable Path replayFile;

    Result(
            Plan plan,
            Tally tally,
            Seen seen,
            Duration elapsed,
            Verdict verdict,
            String reason,
            @Nullable CounterExample counterExample,
            @Nullable Path replayFile) {
        this.scenario = plan.scenario;
        this.title = plan.title();
        this.races = Fact.subjects(seen.facts, Fact.Kind.RACY).stream()
                .map(family -> family.replaceFirst("@.*", ""))
                .collect(Collectors.toCollection(TreeSet::new));
        this.bounds = plan.describeBounds()
                + (races.isEmpty() ? "" : "; races seen on " + String.join(", ", races))
                + (seen.longestJump == null ? "" : "; no clock jump longer than " + seen.longestJump.toMillis() + " ms")
                + (seen.randomness ? "; random numbers and identity hashes fixed" : "");
        this.isSampled = plan.sample != null;
        this.outcomes = tally.outcomes();
        this.contended = new TreeSet<>(seen.contended);
        this.executions = tally.executions();
        this.abandoned = tally.abandoned();
        this.crashStates = tally.crashStates;
        this.elapsed = elapsed;
        this.verdict = verdict;
        this.reason = reason;
        this.counterExample = counterExample;
        this.replayFile = replayFile;
    }

    /** The scenario's class name. */
    public String scenario() {
        return scenario;
    }

    /** Whether it passed, and how much was covered. */
    public Verdict verdict() {
        return verdict;
    }

    /** One line on why it is FAILED or INCOMPLETE; empty for a pass. */
    public String reason() {
        return reason;
    }

    /** One line on what "every execution" took in. */
    public String bounds() {
        return bounds;
    }

    /** What the scenario returned, as strings. All that it can return, if the verdict is COMPLETE. */
    public SortedSet<String> outcomes() {
        return Collections.unmodifiableSortedSet(outcomes);
    }

    /**
     * The variables, such as {@code Node.next}, that one thread wrote and another read or wrote in some execution, locks
     * included. The thread of {@code call()} does not count. If a pass has none, the threads share only what they read.
     */
    public SortedSet<String> contended() {
        return Collections.unmodifiableSortedSet(contended);
    }

    /** The variables on which data races were tolerated, such as {@code Node.next} or {@code int[]}. */
    public SortedSet<String> races() {
        return Collections.unmodifiableSortedSet(races);
    }

    /** Whether only random executions were run. A pass is then BOUNDED, and reports call it SAMPLED. */
    public boolean isSampled() {
        return isSampled;
    }

    /** How many executions ran to their end. */
    public long executions() {
        return executions;
    }

    /** How many more were begun, and dropped once it was clear that others cover them. */
    public long abandonedExecutions() {
        return abandoned;
    }

    /** With {@link Checker#crashes}, how many different pairs of a disk and an output the scenario recovered from. */
    public long crashStates() {
        return crashStates;
    }

    /** The real time that it took. */
    public Duration elapsed() {
        return elapsed;
    }

    /** Present if an execution failed. */
    public Optional<CounterExample> counterExample() {
        return Optional.ofNullable(counterExample);
    }

    /** Where the counter-example is saved, for {@link Checker#replay}. */
    public Optional<Path> replayFile() {
        return Optional.ofNullable(replayFile);
    }

    @Override
    public String toString() {
        String head = title + " is " + (isSampled && verdict.passed() ? "SAMPLED" : verdict);
        if (verdict.passed()) {
            return head + ": " + executions() + " executions"
                    + (crashStates == 0 ? "" : " and " + crashStates + " crash states")
                    + " checked within these bounds: " + bounds;
        }
        String story = counterExample == null
                ? ""
                : counterExample.toString().substring(counterExample.summary().length());
        return head + ": " + reason + story
                + (replayFile == null
                        ? ""
                        : "\n\nTo run it again: ./latchwork replay " + forShell(replayFile.toString()));
    }

    private static String forShell(String path) {
        return path.matches("[\\w/.@%+=:,-]+") ? path : "'" + path.replace("'", "'\\''") + "'";
    }
}
