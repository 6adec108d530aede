package io.latchwork.cli.mutants;

import io.latchwork.cli.Harness;
import io.latchwork.cli.mutants.History.Ending;
import io.latchwork.cli.mutants.History.Meeting;
import io.latchwork.cli.mutants.Trial.Status;
import io.latchwork.cli.run.Deadline;
import io.latchwork.kit.Answer;
import io.latchwork.kit.Answer.Outcome;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One mutant against its checks, until one of them fails. Many mutants hang most tests, and a hang is no catch. So a
 * check that seems to hang is set aside at once, and is waited for only when nothing cheaper is left.
 */
final class Pursuit {
    /** What a check that seems to hang costs, when it is given up and when it is waited for. Sleep costs no work. */
    private static final double GIVING_UP_ASLEEP = 0.2;

    private static final double GIVING_UP_BUSY = 2;
    private static final double WAITING_ASLEEP = 0.5;
    private static final double WAITING_BUSY = 15;

    /** A harness is left alone once its hangs have cost this much, or once so many were waited for in vain. */
    private static final double MOST_SPENT_ON_HANGS = 5;

    private static final int MOST_VAIN_WAITS = 2;

    /** By the edition of the check. */
    final Map<String, Meeting> meetings = new HashMap<>();

    private final Mutant mutant;
    private final List<Check> checks;
    private final Chances chances;
    private final double slowest;
    private final Map<Harness, Double> spentOnHangs = new HashMap<>();
    private final List<Check> waitedInVain = new ArrayList<>();

    /** Takes up where the earlier meetings left off, and leaves out the checks that take over so many seconds. */
    Pursuit(Mutant mutant, List<Check> checks, Map<String, Meeting> earlier, Chances chances, double slowest) {
        this.mutant = mutant;
        this.checks = checks;
        this.chances = chances;
        this.slowest = slowest;
        meetings.putAll(earlier);
        checks.stream().filter(check -> endingOf(check) == Ending.UNFINISHED).forEach(waitedInVain::add);
    }

    Optional<Check> catcher() {
        return first(Ending.FAILED);
    }

    boolean isOver() {
        return next().isEmpty();
    }

    /** A failure counts once the same check has passed on the unchanged library, if it is one that needs a control. */
    void run(Bench bench, Deadline deadline, Predicate<Check> needsControl) throws IOException {
        for (Optional<Check> next = next(); next.isPresent() && !deadline.hasPassed(); next = next()) {
            Check check = next.get();
            boolean patiently = meetings.containsKey(check.edition());
            Answer answer = bench.run(check, patiently);
            if (answer.outcome() == Outcome.FAILED && needsControl.test(check)) {
                answer = controlled(bench, check, answer);
            }
            if (answer.outcome() == Outcome.INCOMPLETE && deadline.hasPassed()) {
                return;
            }
            Ending ending = switch (answer.outcome()) {
                case PASSED, SKIPPED -> Ending.PASSED;
                case FAILED -> Ending.FAILED;
                case INCOMPLETE -> Ending.UNFINISHED;
                case ASLEEP -> patiently ? Ending.UNFINISHED : Ending.SEEMS_ASLEEP;
                case BUSY -> patiently ? Ending.UNFINISHED : Ending.SEEMS_BUSY;
            };
            meetings.put(check.edition(), new Meeting(ending, ending == Ending.PASSED ? "" : answer.text()));
            if (ending == Ending.UNFINISHED) {
                waitedInVain.add(check);
            }
            if (ending != Ending.PASSED) {
                double cost = answer.outcome() == Outcome.ASLEEP ? GIVING_UP_ASLEEP : GIVING_UP_BUSY;
                spentOnHangs.merge(check.harness(), cost, Double::sum);
            }
        }
    }

    /** What an earlier check left in the JVM may be to blame, and a failed control has the JVM replaced. */
    private static Answer controlled(Bench bench, Check check, Answer failure) throws IOException {
        if (bench.control(check).outcome() == Outcome.PASSED) {
            return failure;
        }
        Answer again = bench.run(check, true);
        return again.outcome() != Outcome.FAILED || bench.control(check).outcome() == Outcome.PASSED
                ? again
                : Answer.of(Outcome.INCOMPLETE, "it does not pass without the mutant either");
    }

    Trial trial(double seconds) {
        Optional<Check> catcher = catcher();
        if (catcher.isPresent()) {
            return Trial.of(mutant, Status.CAUGHT, catcher.get().fullName(), textOf(catcher.get()), seconds);
        }
        long passed = checks.stream()
                .filter(check -> endingOf(check) == Ending.PASSED)
                .count();
        if (passed == checks.size()) {
            String why = checks.stream().noneMatch(check -> check.reaches(mutant))
                    ? "no check reaches it"
                    : "it passed the checks that reach it, " + passed + " in all";
            return Trial.of(mutant, Status.SURVIVED, null, why, seconds);
        }
        // One that only seems to hang might yet have passed.
        Optional<Check> hung = first(Ending.UNFINISHED);
        String why = hung.map(this::textOf)
                .orElse("it passed " + passed + " of its " + checks.size()
                        + " checks, and the others did not run to their end");
        return Trial.of(mutant, Status.UNFINISHED, hung.map(Check::fullName).orElse(null), why, seconds);
    }

    private Optional<Check> next() {
        if (catcher().isPresent()) {
            return Optional.empty();
        }
        return checks.stream()
                .filter(this::isWorthRunning)
                .max(Comparator.comparingDouble(check -> chances.of(check, mutant, costOf(check))));
    }

    private boolean isWorthRunning(Check check) {
        Ending ending = endingOf(check);
        if (ending == null) {
            return check.seconds() <= slowest && spentOnHangs.getOrDefault(check.harness(), 0.0) < MOST_SPENT_ON_HANGS;
        }
        long vain = waitedInVain.stream()
                .filter(other -> other.harness() == check.harness())
                .count();
        return vain < MOST_VAIN_WAITS
                && (ending == Ending.SEEMS_ASLEEP || (ending == Ending.SEEMS_BUSY && WAITING_BUSY <= slowest));
    }

    private double costOf(Check check) {
        Ending ending = endingOf(check);
        return check.seconds()
                + (ending == null
                        ? spentOnHangs.getOrDefault(check.harness(), 0.0)
                        : ending == Ending.SEEMS_ASLEEP ? WAITING_ASLEEP : WAITING_BUSY);
    }

    private Optional<Check> first(Ending ending) {
        return checks.stream().filter(check -> endingOf(check) == ending).findFirst();
    }

    private @Nullable Ending endingOf(Check check) {
        Meeting meeting = meetings.get(check.edition());
        return meeting == null ? null : meeting.ending();
    }

    private String textOf(Check check) {
        return Optional.ofNullable(meetings.get(check.edition()))
                .map(Meeting::text)
                .orElse("");
    }
}
