package io.latchwork.cli;

import io.latchwork.kit.Settings;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

@Command(name = "check", description = "Runs the harnesses, and prints a verdict and its bounds for each.")
@SuppressWarnings("NullAway.Init") // picocli fills in the fields
final class CheckCommand implements Callable<Integer> {
    @Spec
    CommandSpec spec;

    @Mixin
    CommonOptions common;

    @Mixin
    JsonOption json;

    @Option(
            names = "--with",
            split = ",",
            paramLabel = "HARNESS",
            description = "The harnesses: ${COMPLETION-CANDIDATES}. All by default.")
    List<Harness> with = new ArrayList<>();

    @Option(names = "--only", split = ",", paramLabel = "NAME", description = "Runs only the checks of these names.")
    List<String> only = new ArrayList<>();

    @Option(
            names = "--budget",
            paramLabel = "TIME",
            converter = BudgetConverter.class,
            description = "Stops after this long, such as 90s or 30m, and repeats the sampled checks until then.")
    @Nullable
    Duration budget;

    @Option(names = "--seed", paramLabel = "N", description = "Seeds the random checks. ${DEFAULT-VALUE} by default.")
    long seed = Settings.DEFAULT_SEED;

    @Override
    public Integer call() throws IOException, InterruptedException {
        List<Key> keys = common.keys();
        List<Harness> harnesses = Choices.orAll(with, Harness.values());
        Duration usualLimit = Duration.ofMinutes((common.deep ? 60L : 6L) * keys.size());
        Build build = Build.ofCheckout();
        try (Scratch scratch = new Scratch(build.checkout())) {
            CheckRun run = new CheckRun(
                    new JobRunner(build, scratch),
                    budget != null ? budget : usualLimit,
                    spec.commandLine().getErr());
            run.checkOnce(keys, harnesses, only, common.deep, seed);
            refuseUnknownNames(run);
            if (budget != null) {
                run.useRestOfBudget();
            }
            new CheckReport(keys, harnesses, run.results(), run.notChecked())
                    .print(spec.commandLine().getOut());
            json.write(Map.of("results", run.results(), "notChecked", run.notChecked(), "canaries", run.canaries()));
            return Result.worst(run.results()).exitStatus();
        }
    }

    private void refuseUnknownNames(CheckRun run) {
        List<String> known = new ArrayList<>();
        run.results().forEach(result -> known.add(result.name()));
        run.notChecked().forEach(check -> known.add(check.name()));
        for (String name : only) {
            if (!known.contains(JobRunner.WHOLE_JOB) && known.stream().noneMatch(name::equalsIgnoreCase)) {
                throw new ParameterException(
                        spec.commandLine(), "no check is named '" + name + "'; a run without --only prints the names");
            }
        }
    }
}
