package io.latchwork.cli.mutants;

import io.latchwork.cli.library.LibraryCopy;
import io.latchwork.cli.mutants.Trial.Status;
import io.latchwork.cli.run.Cores;
import io.latchwork.cli.run.Deadline;
import io.latchwork.cli.run.Job;
import io.latchwork.kit.Settings;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Predicate;

/** Tries mutants side by side, each against the checks that reach its lines. */
public final class Trials {
    /** A lane spends much of its time waiting for checks that sleep. */
    private static final int LANES_PER_CORE = 2;

    /** A check that is this quick gets a control after every catch, and a slower one until it has passed one. */
    private static final double QUICK_SECONDS = 0.3;

    private final LibraryCopy copies;
    private final Bench.Maker benches;
    private final List<Check> checks;
    private final History history;
    private final Chances chances;
    private final Deadline deadline;
    private final PrintWriter progress;
    private final Set<String> controlled = ConcurrentHashMap.newKeySet();
    private final Map<String, Trial> trials = new ConcurrentHashMap<>();

    public Trials(LibraryCopy copies, List<Check> checks, History history, Deadline deadline, PrintWriter progress) {
        this(copies, () -> new WarmBench(copies, deadline), checks, history, deadline, progress);
    }

    Trials(
            LibraryCopy copies,
            Bench.Maker benches,
            List<Check> checks,
            History history,
            Deadline deadline,
            PrintWriter progress) {
        this.copies = copies;
        this.benches = benches;
        this.checks = checks;
        this.history = history;
        this.deadline = deadline;
        this.progress = progress;
        chances = new Chances(history);
    }

    /**
     * Returns a trial for each mutant that compiles, in their order. They run in a shuffled order, so that what fits in
     * a budget is a fair sample.
     *
     * @param deep whether to try the mutants that are recorded as equivalent too, and the checks of every key
     * @param slowest checks that take longer than this are not run
     */
    public List<Trial> run(List<Mutant> mutants, boolean deep, Duration slowest)
            throws IOException, InterruptedException {
        Map<String, String> equivalents = Equivalents.in(copies.build().checkout());
        List<Mutant> shuffled = new ArrayList<>(mutants);
        Collections.shuffle(shuffled, new Random(Settings.DEFAULT_SEED));
        Queue<Mutant> waiting = new ConcurrentLinkedQueue<>(shuffled);
        waiting.removeIf(mutant -> !deep && equivalents.containsKey(mutant.name()));
        Cores.Task<Bench> lane = () -> {
            try (Bench bench = benches.make()) {
                for (Mutant mutant = waiting.poll(); mutant != null; mutant = waiting.poll()) {
                    tryOne(mutant, bench, deep, slowest).ifPresent(trial -> trials.put(trial.name(), trial));
                }
                return bench;
            }
        };
        int lanes = Math.max(1, Math.min(LANES_PER_CORE * Cores.lanes(), waiting.size()));
        Cores.sideBySide(lanes, Collections.nCopies(lanes, lane));

        List<Trial> inOrder = new ArrayList<>();
        for (Mutant mutant : mutants) {
            Trial trial = trials.get(mutant.name());
            String reason = equivalents.get(mutant.name());
            if (reason != null && (trial == null || trial.status() == Status.SURVIVED)) {
                inOrder.add(Trial.of(mutant, Status.EQUIVALENT, null, reason, 0));
            } else if (trial != null) {
                inOrder.add(trial);
            }
        }
        return inOrder;
    }

    private Optional<Trial> tryOne(Mutant mutant, Bench bench, boolean everyKey, Duration slowest) throws IOException {
        long start = System.nanoTime();
        String code = Fingerprints.of(
                List.of(Files.readAllBytes(copies.build().sources().resolve(mutant.file()))));
        Map<String, History.Meeting> earlier = history.meetingsOf(mutant, code);
        Pursuit pursuit = new Pursuit(mutant, checksFor(mutant, everyKey), earlier, chances, slowest.toMillis() / 1e3);
        // One that has met a check is known to compile.
        boolean hasWork = earlier.isEmpty() || !pursuit.isOver();
        if (hasWork && !deadline.hasPassed()) {
            try {
                bench.mount(mutant.maker().classes(copies));
            } catch (LibraryCopy.DoesNotCompile e) {
                return Optional.empty();
            }
            pursuit.run(bench, deadline, this::needsControl);
            history.note(mutant, code, pursuit.meetings);
        } else if (earlier.isEmpty()) {
            return Optional.of(Trial.of(mutant, Status.NOT_TRIED, null, "the budget ran out before it was tried", 0));
        }
        pursuit.catcher().ifPresent(check -> {
            chances.noteCatch(check, mutant);
            controlled.add(check.fullName());
        });
        Trial trial = pursuit.trial(Deadline.secondsSince(start));
        if (hasWork) {
            String why = trial.status() == Status.CAUGHT ? trial.check() : trial.story();
            progress.println("%-10s %s at %s: %s".formatted(trial.status(), trial.name(), mutant.place(), why));
        }
        return Optional.of(trial);
    }

    private boolean needsControl(Check check) {
        return check.seconds() < QUICK_SECONDS || !(history.passesWarm(check) || controlled.contains(check.fullName()));
    }

    /**
     * Returns the checks that reach the mutant, and the key's other unit tests that use its class. JaCoCo does not see a
     * line whose call throws, and gives a static initializer to the first check alone, so these may reach it too.
     */
    private List<Check> checksFor(Mutant mutant, boolean everyKey) {
        Predicate<Check> isOwn =
                check -> check.key().equals(mutant.key()) || Job.LIBRARY_WIDE_TESTS.contains(check.key());
        boolean ownAlone = !everyKey
                && !mutant.key().equals(Mutant.SHARED)
                && checks.stream().anyMatch(isOwn.and(check -> check.reaches(mutant)));
        return checks.stream()
                .filter(check -> (check.reaches(mutant) && (!ownAlone || isOwn.test(check)))
                        || (isOwn.test(check)
                                && check.isUnitTest()
                                && check.lines().containsKey(mutant.file())))
                .toList();
    }
}
