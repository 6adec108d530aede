package io.latchwork.cli.explore;

import io.latchwork.checker.Checker;
import io.latchwork.checker.Linearizability;
import io.latchwork.checker.Orderings;
import io.latchwork.checker.Result;
import io.latchwork.cli.options.BudgetConverter;
import io.latchwork.cli.report.Report;
import io.latchwork.cli.report.ReportOptions;
import io.latchwork.kit.Settings;
import java.io.IOException;
import java.io.PrintWriter;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(name = "explore", description = "Runs every execution of your own scenarios under weak memory.")
@SuppressWarnings("NullAway.Init") // picocli fills in the fields
public final class ExploreCommand implements Callable<Integer> {
    private static final int MAX_OUTCOMES_SHOWN = 20;

    @Spec
    CommandSpec spec;

    @Mixin
    ReportOptions reports;

    @Parameters(
            paramLabel = "CLASS",
            arity = "1..*",
            description = "Public classes that implement Callable and have a constructor without arguments.")
    List<String> scenarios;

    @Option(
            names = {"--class-path", "-cp"},
            required = true,
            paramLabel = "PATH",
            description = "The folders and jars of the scenarios and of all that they use.")
    String classPath;

    @Option(
            names = "--linearizable",
            description =
                    "Takes each class as a data structure, and checks every small scenario of its public methods.")
    boolean linearizable;

    @Option(
            names = "--spec",
            paramLabel = "CLASS",
            description = "With --linearizable: the class that says what the calls return on one thread.")
    @Nullable
    String specification;

    @Option(names = "--goal", paramLabel = "TEXT", description = "Fails unless some outcome contains this. Repeatable.")
    List<String> goals = new ArrayList<>();

    @Option(
            names = "--allow-race",
            split = ",",
            paramLabel = "FIELD",
            description = "Fields, as name or Class.name, whose races are intended.")
    List<String> allowedRaces = new ArrayList<>();

    @Option(names = "--tolerate-races", description = "Lists data races and goes on, so that only their effects fail.")
    boolean toleratesRaces;

    @Option(names = "--late-timeouts", description = "A timed wait expires only when no other thread can run.")
    boolean lateTimeouts;

    @Option(
            names = "--sample",
            paramLabel = "N",
            description = "Runs so many random executions in place of a search: SAMPLED.")
    @Nullable
    Integer sample;

    @Option(names = "--seed", paramLabel = "N", description = "With --sample: picks the executions. 1 by default.")
    @Nullable
    Long seed;

    @Option(
            names = "--preemptions",
            paramLabel = "N",
            description = "Covers only schedules with at most so many: BOUNDED.")
    @Nullable
    Integer preemptions;

    @Option(
            names = "--alike",
            paramLabel = "NAME,NAME...",
            description = "Threads that do the same, so that one order of them is enough. Repeatable.")
    List<String> alike = new ArrayList<>();

    @Option(
            names = "--crashes",
            description = "Puts files on a simulated disk, lets the power fail, and calls recover(String printed).")
    boolean crashes;

    @Option(names = "--io-faults", description = "Puts files on a simulated disk, and makes each call fail in turn.")
    boolean ioFaults;

    @Option(
            names = "--workers",
            paramLabel = "N",
            description = "How many threads search at once. By default one for each processor, up to 8.")
    @Nullable
    Integer workers;

    @Option(
            names = "--budget",
            paramLabel = "TIME",
            defaultValue = "1m",
            converter = BudgetConverter.class,
            description = "Gives up on a scenario after this long. ${DEFAULT-VALUE} by default.")
    Duration budget;

    @Option(names = "--orderings", description = "Also weakens each ordered access, and lists those that are needed.")
    boolean orderings;

    @Option(names = "--unfold", description = "Shows the steps inside the JDK and other jars, not only the calls.")
    boolean unfold;

    @Option(
            names = "--save-in",
            paramLabel = "FOLDER",
            description =
                    "Where counter-examples go. By default target/counter-examples, in the checkout if there is one.")
    Path saveIn = Path.of(System.getProperty(Settings.CHECKOUT, ""), "target", "counter-examples");

    @Override
    public Integer call() throws IOException {
        try (URLClassLoader classes = UserClassPath.open(classPath)) {
            // A wrong name is refused before the first scenario takes its time.
            List<Checker> checkers =
                    scenarios.stream().map(name -> checker(classes, name)).toList();
            return reports.save(orderings ? weaken(checkers) : explore(checkers));
        } catch (IllegalArgumentException wrongUsage) {
            spec.commandLine().getErr().println("latchwork: " + wrongUsage.getMessage());
            return ExitCode.USAGE;
        }
    }

    private Report explore(List<Checker> checkers) {
        List<Result> results = new ArrayList<>();
        for (Checker checker : checkers) {
            Result result = checker.explore();
            print(result);
            results.add(result);
        }
        return Explored.report("explore", scenarios, results);
    }

    private Report weaken(List<Checker> checkers) {
        Orderings found = Orderings.of(checkers.toArray(Checker[]::new));
        found.asWritten().forEach(this::print);
        spec.commandLine().getOut().println(found);
        Report report = Explored.report("explore --orderings", scenarios, found.asWritten());
        Weakened.addTo(report, found);
        return report;
    }

    private Checker checker(ClassLoader classes, String name) {
        Checker checker = subject(classes, name).budget(budget).saveIn(saveIn);
        goals.forEach(checker::goal);
        allowedRaces.forEach(checker::allowRace);
        alike.forEach(names -> checker.alike(names.strip().split("\\s*,\\s*")));
        if (crashes) {
            checker.crashes();
        }
        if (ioFaults) {
            checker.ioFaults();
        }
        if (unfold) {
            checker.unfold();
        }
        if (toleratesRaces) {
            checker.tolerateRaces();
        }
        if (lateTimeouts) {
            checker.lateTimeouts();
        }
        if (sample != null) {
            checker.sample(sample, seed == null ? 1 : seed);
        } else if (seed != null) {
            throw new IllegalArgumentException("--seed needs --sample");
        }
        if (workers != null) {
            checker.workers(workers);
        }
        return preemptions == null ? checker : checker.preemptions(preemptions);
    }

    private Checker subject(ClassLoader classes, String name) {
        if (linearizable) {
            return Linearizability.of(classes, name)
                    .specification(specification == null ? name : specification)
                    .checker();
        }
        if (specification != null) {
            throw new IllegalArgumentException("--spec needs --linearizable");
        }
        return Checker.of(classes, name);
    }

    private void print(Result result) {
        PrintWriter out = spec.commandLine().getOut();
        out.println(Findings.text(result));
        if (result.counterExample().isEmpty()) {
            result.outcomes().stream()
                    .limit(MAX_OUTCOMES_SHOWN)
                    .forEach(outcome -> out.println("  outcome: " + outcome));
            if (result.outcomes().size() > MAX_OUTCOMES_SHOWN) {
                out.println("  and " + (result.outcomes().size() - MAX_OUTCOMES_SHOWN) + " more, which --json lists");
            }
        }
        out.println();
        out.flush();
    }
}
