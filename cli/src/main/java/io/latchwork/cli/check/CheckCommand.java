package io.latchwork.cli.check;

import io.latchwork.cli.Harness;
import io.latchwork.cli.Key;
import io.latchwork.cli.options.BoundsOption;
import io.latchwork.cli.options.BudgetConverter;
import io.latchwork.cli.options.CommonOptions;
import io.latchwork.cli.options.HarnessOption;
import io.latchwork.cli.report.Report;
import io.latchwork.cli.report.ReportOptions;
import io.latchwork.cli.run.Build;
import io.latchwork.cli.run.Deadline;
import io.latchwork.cli.run.Job;
import io.latchwork.cli.run.JobRunner;
import io.latchwork.cli.run.Scratch;
import io.latchwork.kit.Settings;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

@Command(name = "check", description = "Runs the harnesses, and prints a table of their verdicts.")
@SuppressWarnings("NullAway.Init") // picocli fills in the fields
public final class CheckCommand implements Callable<Integer> {
    @Spec
    CommandSpec spec;

    @Mixin
    CommonOptions common;

    @Mixin
    ReportOptions reports;

    @Mixin
    HarnessOption with;

    @Mixin
    BoundsOption bounds;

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
        List<Harness> harnesses = with.harnesses();
        List<Job> jobs = new ArrayList<>();
        for (Harness harness : harnesses) {
            keys.stream()
                    .filter(key -> key.isCheckedBy(harness))
                    .forEach(key -> jobs.add(new Job(harness, key.toString(), only, common.deep, seed)));
        }
        // The model checker's jobs are the longest. If they start first, no core is left idle while the last one ends.
        jobs.sort(Comparator.comparing(job -> job.harness() != Harness.MODEL));
        Build build = Build.ofCheckout();
        CheckRun run;
        try (Scratch scratch = new Scratch(build.checkout())) {
            run = new CheckRun(
                    new JobRunner(build, scratch),
                    new Deadline(budget != null ? budget : CheckRun.usualLimit(keys.size(), common.deep)),
                    spec.commandLine().getErr());
            run.checkOnce(jobs);
            if (!jobs.isEmpty()) {
                refuseUnknownNames(run);
            }
            if (budget != null) {
                run.useRestOfBudget();
            }
        }
        new SavedFailures(build.checkout()).update(jobs, run);
        Report report = new Report("check", run.results());
        CheckReport checks = new CheckReport(keys, harnesses, run.results(), run.notChecked());
        report.showDetails(bounds.shown);
        checks.addResults(report);
        checks.vouchIfPassed(report);
        checks.addNotChecked(report, List.of());
        report.put("canaries", run.canaries());
        return reports.publish(report);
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
