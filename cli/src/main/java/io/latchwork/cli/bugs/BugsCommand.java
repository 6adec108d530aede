package io.latchwork.cli.bugs;

import io.latchwork.cli.Harness;
import io.latchwork.cli.Key;
import io.latchwork.cli.library.Coverage;
import io.latchwork.cli.library.LibraryCopy;
import io.latchwork.cli.mutants.MutationRun;
import io.latchwork.cli.options.BudgetConverter;
import io.latchwork.cli.options.CommonOptions;
import io.latchwork.cli.options.HarnessOption;
import io.latchwork.cli.report.Report;
import io.latchwork.cli.report.ReportOptions;
import io.latchwork.cli.run.Build;
import io.latchwork.cli.run.Cores;
import io.latchwork.cli.run.Deadline;
import io.latchwork.cli.run.JobRunner;
import io.latchwork.cli.run.Scratch;
import java.io.IOException;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

@Command(
        name = "bugs",
        description = {
            "Puts each known bug into a scratch copy, and shows which harness catches it.",
            "It stops at the first catch, or with --deep tries every harness."
        })
@SuppressWarnings("NullAway.Init") // picocli fills in the fields
public final class BugsCommand implements Callable<Integer> {
    @Spec
    CommandSpec spec;

    @Mixin
    CommonOptions common;

    @Mixin
    ReportOptions reports;

    @Mixin
    HarnessOption with;

    @Option(
            names = "--only",
            split = ",",
            paramLabel = "NAME",
            description = "Tries only the bugs or mutants of these names, or those at a place such as LWLock.java:120.")
    List<String> only = new ArrayList<>();

    @Option(
            names = "--budget",
            paramLabel = "TIME",
            converter = BudgetConverter.class,
            description = "Stops after this long, such as 90s or 30m.")
    Duration budget = BudgetConverter.LONGEST;

    @Option(
            names = "--orderings",
            description = "Instead weakens each ordered access by one step, and asks the model checker if it matters.")
    boolean orderings;

    @Option(
            names = "--mutants",
            description = "Instead makes small mechanical changes, and lists those that no check catches.")
    boolean mutants;

    @Option(
            names = "--resume",
            description = "With --mutants, keeps what earlier runs found, unless the check or the class has changed.")
    boolean resume;

    @Option(
            names = "--checks-under",
            paramLabel = "TIME",
            converter = BudgetConverter.class,
            description = "With --mutants, leaves out the checks that take longer than this, such as 0.5s.")
    Duration slowest = BudgetConverter.LONGEST;

    @Override
    public Integer call() throws IOException, InterruptedException {
        if (!mutants && (resume || !slowest.equals(BudgetConverter.LONGEST))) {
            throw new ParameterException(spec.commandLine(), "--resume and --checks-under need --mutants");
        }
        List<Key> keys = common.keys();
        Build build = Build.ofCheckout();
        Report report;
        try (Scratch scratch = new Scratch(build.checkout())) {
            LibraryCopy copies = new LibraryCopy(build, scratch);
            Deadline deadline = new Deadline(budget);
            report = mutants
                    ? mutants(keys, copies, deadline)
                    : orderings ? orderings(keys, copies, deadline) : knownBugs(keys, copies, deadline);
        }
        return reports.publish(report);
    }

    private Report orderings(List<Key> keys, LibraryCopy copies, Deadline deadline)
            throws IOException, InterruptedException {
        if (!with.harnesses().contains(Harness.MODEL)) {
            throw new ParameterException(spec.commandLine(), "--orderings runs the model harness alone");
        }
        Orderings run = new Orderings(copies, deadline, spec.commandLine().getErr());
        for (String place : only) {
            if (keys.stream().flatMap(key -> run.accesses(key).stream()).noneMatch(access -> access.isAt(place))) {
                throw new ParameterException(spec.commandLine(), "there is no ordered access at '" + place + "'");
            }
        }
        return run.run(keys, only, common.deep);
    }

    private Report mutants(List<Key> keys, LibraryCopy copies, Deadline deadline)
            throws IOException, InterruptedException {
        List<Harness> harnesses =
                Coverage.WATCHED.stream().filter(with.harnesses()::contains).toList();
        if (orderings) {
            throw new ParameterException(spec.commandLine(), "--mutants and --orderings are separate runs; give one");
        }
        if (harnesses.isEmpty()) {
            throw new ParameterException(spec.commandLine(), "--mutants runs the model and properties harnesses alone");
        }
        MutationRun run = new MutationRun(copies, keys);
        for (String name : only) {
            if (!run.has(name)) {
                throw new ParameterException(spec.commandLine(), "there is no mutant named, or at, '" + name + "'");
            }
        }
        MutationRun.Wishes wishes = new MutationRun.Wishes(only, harnesses, common.deep, resume, slowest);
        return run.run(wishes, deadline, spec.commandLine().getErr());
    }

    private Report knownBugs(List<Key> keys, LibraryCopy copies, Deadline deadline)
            throws IOException, InterruptedException {
        List<KnownBug> bugs = new ArrayList<>();
        List<Hunt> hunts = new ArrayList<>();
        for (Key key : keys) {
            if (!bugs.addAll(KnownBug.of(key, copies.build().checkout())) && only.isEmpty()) {
                hunts.add(Hunt.error(key.toString(), JobRunner.WHOLE_JOB, "it has no known bugs"));
            }
        }
        for (String name : only) {
            if (bugs.stream().noneMatch(bug -> bug.name().equalsIgnoreCase(name))) {
                throw new ParameterException(
                        spec.commandLine(),
                        "unknown bug '" + name + "'; the valid ones are "
                                + bugs.stream().map(KnownBug::name).collect(Collectors.joining(", ")));
            }
        }
        List<Harness> harnesses = with.harnesses();
        List<Cores.Task<Hunt>> tasks = new ArrayList<>();
        for (KnownBug bug : bugs) {
            if (only.isEmpty() || only.stream().anyMatch(bug.name()::equalsIgnoreCase)) {
                tasks.add(() -> hunt(bug, harnesses, copies, deadline));
            }
        }
        hunts.addAll(Cores.sideBySide(Cores.lanes(), tasks));
        return BugsReport.of(hunts, harnesses);
    }

    private Hunt hunt(KnownBug bug, List<Harness> harnesses, LibraryCopy copies, Deadline deadline)
            throws InterruptedException {
        if (deadline.hasPassed()) {
            return Hunt.error(bug.key().toString(), bug.name(), "the budget ran out before it was tried");
        }
        PrintWriter progress = spec.commandLine().getErr();
        try {
            Build build = copies.patched(bug.patch(), bug.touchedFiles());
            // A named check fails within seconds, and a whole harness may have to run to its end.
            JobRunner runner = new JobRunner(
                    job -> (job.names().isEmpty() ? build : build.briefly()).command(job), copies.scratch());
            Hunter hunter = new Hunter(bug, runner, deadline, progress);
            return common.deep ? hunter.underEach(harnesses) : hunter.untilCaught(harnesses);
        } catch (IOException e) {
            return Hunt.error(bug.key().toString(), bug.name(), String.valueOf(e.getMessage()));
        }
    }
}
