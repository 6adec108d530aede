package io.latchwork.cli.review;

import io.latchwork.cli.options.BoundsOption;
import io.latchwork.cli.options.BudgetConverter;
import io.latchwork.cli.report.Report;
import io.latchwork.cli.report.ReportOptions;
import io.latchwork.cli.run.Build;
import io.latchwork.cli.run.Deadline;
import io.latchwork.cli.run.Git;
import io.latchwork.cli.run.Scratch;
import java.io.IOException;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
        name = "review",
        description = {
            "Shows what the working tree's change does to correctness and speed, and what was not checked.",
            "Changes that are not committed count too."
        })
@SuppressWarnings("NullAway.Init") // picocli fills in the fields
public final class ReviewCommand implements Callable<Integer> {
    @Spec
    CommandSpec spec;

    @Mixin
    ReportOptions reports;

    @Mixin
    BoundsOption bounds;

    @Option(
            names = "--base",
            paramLabel = "REV",
            description = "The commit to compare with. By default, the merge base with main.")
    @Nullable
    String base;

    @Option(
            names = "--budget",
            paramLabel = "TIME",
            converter = BudgetConverter.class,
            description = "Stops after this long, such as 90s or 30m.")
    @Nullable
    Duration budget;

    @Option(
            names = "--strict",
            description = {
                "Exits 3 if no check reaches a changed line, or no concurrent one a changed class with shared state,",
                "if a mutant of a changed line survives or is not tried, or if the change alters what a protocol claims."
            })
    boolean strict;

    @Option(names = "--keep-going", description = "Runs every check, even after one has failed.")
    boolean keepGoing;

    @Option(names = "--no-benchmarks", description = "Leaves out the comparison of speed.")
    boolean noBenchmarks;

    @Override
    public Integer call() throws IOException, InterruptedException {
        Deadline deadline = new Deadline(budget != null ? budget : BudgetConverter.LONGEST);
        Review.Wishes wishes = new Review.Wishes(strict, keepGoing, !noBenchmarks, budget != null);
        Build build = Build.ofCheckout();
        PrintWriter err = spec.commandLine().getErr();
        Report report;
        try (Scratch scratch = new Scratch(build.checkout())) {
            Change change = Change.since(base, new Git(build.checkout(), scratch));
            report = new Review(build, scratch, change, wishes, deadline, err).run();
        } catch (Change.NoBase e) {
            err.println("latchwork: " + e.getMessage());
            return ExitCode.USAGE;
        }
        report.showDetails(bounds.shown);
        return reports.publish(report);
    }
}
