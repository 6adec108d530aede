package io.latchwork.cli.explore;

import io.latchwork.checker.Checker;
import io.latchwork.checker.Result;
import io.latchwork.cli.Latchwork;
import io.latchwork.cli.report.ReportOptions;
import java.io.IOException;
import java.net.URLClassLoader;
import java.nio.file.Path;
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

@Command(name = "replay", description = "Runs one saved counter-example again.")
@SuppressWarnings("NullAway.Init") // picocli fills in the fields
public final class ReplayCommand implements Callable<Integer> {
    /** Set in the JVM that waits for the debugger, which gets the same arguments. */
    private static final String BEING_DEBUGGED = "latchwork.beingDebugged";

    private static final int MAX_PORT = 65_535;

    @Spec
    CommandSpec spec;

    @Mixin
    ReportOptions reports;

    @Parameters(paramLabel = "FILE", description = "A file that explore, check or a test has saved.")
    Path file;

    @Option(
            names = {"--class-path", "-cp"},
            paramLabel = "PATH",
            description = "Takes the classes from here, and not from where the file says.")
    @Nullable
    String classPath;

    @Option(
            names = "--debug",
            paramLabel = "PORT",
            description = "First waits for a debugger on this port of localhost.")
    @Nullable
    Integer port;

    @Override
    public Integer call() throws IOException, InterruptedException {
        Result result;
        try {
            if (port != null && !Boolean.getBoolean(BEING_DEBUGGED)) {
                return underDebugger(port);
            }
            result = replay();
        } catch (IllegalArgumentException wrongUsage) {
            spec.commandLine().getErr().println("latchwork: " + wrongUsage.getMessage());
            return ExitCode.USAGE;
        }
        spec.commandLine().getOut().println(result);
        return reports.save(Explored.report("replay", List.of(result.scenario()), List.of(result)));
    }

    private Result replay() throws IOException {
        if (classPath == null) {
            return Checker.replay(file);
        }
        try (URLClassLoader classes = UserClassPath.open(classPath)) {
            return Checker.replay(file, classes);
        }
    }

    private int underDebugger(int listenOn) throws IOException, InterruptedException {
        if (listenOn < 0 || listenOn > MAX_PORT) {
            throw new IllegalArgumentException("a port must be from 0 to " + MAX_PORT + ", not " + listenOn);
        }
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-agentlib:jdwp=transport=dt_socket,server=y,suspend=y,address=localhost:" + listenOn,
                "-D" + BEING_DEBUGGED + "=true",
                "-cp",
                System.getProperty("java.class.path"),
                Latchwork.class.getName()));
        command.addAll(spec.root().commandLine().getParseResult().originalArgs());
        Process process = new ProcessBuilder(command).inheritIO().start();
        Runtime.getRuntime().addShutdownHook(new Thread(process::destroy));
        return process.waitFor();
    }
}
