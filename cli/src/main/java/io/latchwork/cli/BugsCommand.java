package io.latchwork.cli;

import io.latchwork.kit.Settings;
import io.latchwork.kit.Verdict;
import java.io.IOException;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(
        name = "bugs",
        description = {
            "Puts each known bug into a scratch copy, and shows which checks catch it.",
            "It runs the checks that the patch names, or with --deep every check of the key."
        })
@SuppressWarnings("NullAway.Init") // picocli fills in the fields
final class BugsCommand implements Callable<Integer> {
    private static final Duration LIMIT_FOR_A_JOB = Duration.ofMinutes(5);

    /** A check that failed, with the first line of its counter-example. */
    record Catch(String harness, String name, String failure, double seconds) {}

    /** One bug's result, as it appears in JSON. {@code error} says why it could not be tried in full. */
    record Hunt(
            String key,
            String name,
            List<String> caughtBy,
            List<Catch> checks,
            @Nullable String error) {}

    @Spec
    CommandSpec spec;

    @Mixin
    CommonOptions common;

    @Mixin
    JsonOption json;

    @Override
    public Integer call() throws IOException, InterruptedException {
        Build build = Build.ofCheckout();
        List<Hunt> hunts = new ArrayList<>();
        try (Scratch scratch = new Scratch(build.checkout())) {
            for (Key key : common.keys()) {
                List<KnownBug> bugs = KnownBug.of(key, build.checkout());
                if (bugs.isEmpty()) {
                    hunts.add(new Hunt(
                            key.toString(), JobRunner.WHOLE_JOB, List.of(), List.of(), "it has no known bugs"));
                }
                for (KnownBug bug : bugs) {
                    spec.commandLine().getErr().println(key + ": " + bug.name());
                    hunts.add(hunt(bug, build, scratch));
                }
            }
        }
        print(hunts, spec.commandLine().getOut());
        json.write(Map.of("results", hunts));
        return exitStatus(hunts);
    }

    static int exitStatus(List<Hunt> hunts) {
        if (hunts.stream().anyMatch(hunt -> hunt.caughtBy().isEmpty() && hunt.error() == null)) {
            return Verdict.FAILED.exitStatus();
        }
        return hunts.stream().anyMatch(hunt -> hunt.error() != null) ? Verdict.INCOMPLETE.exitStatus() : 0;
    }

    private Hunt hunt(KnownBug bug, Build build, Scratch scratch) throws InterruptedException {
        List<Result> results = new ArrayList<>();
        String error = null;
        try {
            JobRunner runner = new JobRunner(PatchedBuild.of(build, bug.patch(), scratch), scratch);
            if (!common.deep) {
                for (Map.Entry<Harness, List<String>> named : bug.namedChecks().entrySet()) {
                    results.addAll(run(runner, bug, named.getKey(), named.getValue()));
                }
            }
            for (Harness harness : Harness.values()) {
                if (common.deep || Result.worst(results) != Verdict.FAILED) {
                    results.addAll(run(runner, bug, harness, List.of()));
                }
            }
            if (Result.worst(results) == Verdict.INCOMPLETE) {
                error = "nothing caught it, and some checks did not finish";
            }
        } catch (IOException e) {
            error = String.valueOf(e.getMessage());
        }
        List<Catch> catches = results.stream()
                .filter(result -> result.verdict() == Verdict.FAILED)
                .map(result -> new Catch(result.harness(), result.name(), result.bounds(), result.seconds()))
                .toList();
        List<String> caughtBy = catches.stream().map(Catch::harness).distinct().toList();
        return new Hunt(bug.key().toString(), bug.name(), caughtBy, catches, error);
    }

    private List<Result> run(JobRunner runner, KnownBug bug, Harness harness, List<String> names)
            throws IOException, InterruptedException {
        PrintWriter progress = spec.commandLine().getErr();
        Job job = new Job(harness, bug.key().toString(), names, false, Settings.DEFAULT_SEED);
        return runner.run(
                        job,
                        LIMIT_FOR_A_JOB,
                        result -> progress.println("  " + harness + "/" + result.name() + ": "
                                + (result.verdict().passed()
                                        ? "missed it"
                                        : result.verdict() + ", " + result.bounds())))
                .results();
    }

    private static void print(List<Hunt> hunts, PrintWriter out) {
        Table table = new Table(70, List.of("key", "bug", "caught by"));
        for (Hunt hunt : hunts) {
            String catches = hunt.checks().stream()
                    .map(check -> check.harness() + "/" + check.name() + " (" + check.seconds() + " s)")
                    .collect(Collectors.joining("\n"));
            table.add(List.of(
                    hunt.key(),
                    hunt.name(),
                    hunt.error() != null ? "ERROR: " + hunt.error() : catches.isEmpty() ? "NOTHING" : catches));
        }
        long caught = hunts.stream().filter(hunt -> !hunt.caughtBy().isEmpty()).count();
        out.println("\n" + table + caught + " of " + hunts.size() + " known bugs caught");
    }
}
