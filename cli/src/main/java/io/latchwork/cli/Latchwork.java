package io.latchwork.cli;

import io.latchwork.cli.bench.BenchCommand;
import io.latchwork.cli.bugs.BugsCommand;
import io.latchwork.cli.check.CheckCommand;
import io.latchwork.cli.explore.ExploreCommand;
import io.latchwork.cli.explore.ReplayCommand;
import io.latchwork.cli.options.Choices;
import io.latchwork.cli.review.ReviewCommand;
import io.latchwork.kit.Verdict;
import java.io.PrintWriter;
import java.util.Collection;
import java.util.stream.Collectors;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;

/** The entry point, which {@code ./latchwork} starts. */
@Command(
        name = "latchwork",
        description = "Checks and measures Latchwork's algorithms.",
        subcommands = {
            CheckCommand.class,
            BenchCommand.class,
            BugsCommand.class,
            ReviewCommand.class,
            ExploreCommand.class,
            ReplayCommand.class
        },
        exitCodeListHeading = "%nExit status:%n",
        exitCodeList = {
            "0:Everything passed, within its bounds",
            "1:A counter-example exists",
            "2:Wrong usage",
            "3:Something did not run or did not finish"
        })
public final class Latchwork {
    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Shows this help.")
    boolean help;

    private Latchwork() {}

    public static void main(String[] arguments) {
        System.exit(commandLine().execute(arguments));
    }

    public static CommandLine commandLine() {
        return new CommandLine(new Latchwork())
                .setSubcommandsCaseInsensitive(true)
                .setOptionsCaseInsensitive(true)
                .setExpandAtFiles(false)
                .registerConverter(Harness.class, text -> Choices.parse("harness", Harness.values(), text))
                .setParameterExceptionHandler(Latchwork::wrongUsage)
                .setExecutionExceptionHandler((failure, command, parsed) -> {
                    command.getErr().println("latchwork: " + failure);
                    return Verdict.INCOMPLETE.exitStatus();
                });
    }

    private static int wrongUsage(ParameterException problem, String[] arguments) {
        CommandSpec command = problem.getCommandLine().getCommandSpec();
        PrintWriter err = problem.getCommandLine().getErr();
        // The converter's own words say it better than the wrapping that picocli adds.
        err.println("latchwork: " + String.valueOf(problem.getMessage()).replaceFirst("^Invalid value for .*?: ", ""));
        Collection<String> subcommands = command.subcommands().keySet();
        if (!subcommands.isEmpty()) {
            err.println("Commands: " + String.join(", ", subcommands));
        }
        err.println("Flags of " + command.qualifiedName() + ": "
                + command.options().stream().map(OptionSpec::longestName).collect(Collectors.joining(", ")));
        return CommandLine.ExitCode.USAGE;
    }
}
