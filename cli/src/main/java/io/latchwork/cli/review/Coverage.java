package io.latchwork.cli.review;

import io.latchwork.cli.Harness;
import io.latchwork.cli.library.Classes;
import io.latchwork.cli.review.Warning.Kind;
import io.latchwork.cli.run.JobRunner;
import io.latchwork.cli.run.Scratch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jacoco.agent.AgentJar;
import org.jacoco.core.analysis.Analyzer;
import org.jacoco.core.analysis.IClassCoverage;
import org.jacoco.core.analysis.ICounter;
import org.jacoco.core.data.ExecutionDataStore;
import org.jacoco.core.tools.ExecFileLoader;

/**
 * Finds the changed lines that no check executed, with JaCoCo. It watches the properties and the model checker alone:
 * Lincheck would take its probes for shared memory, and they would disturb the races of a stress run.
 */
final class Coverage {
    private static final Set<Harness> WATCHED = Set.of(Harness.PROPERTIES, Harness.MODEL);

    private final List<ChangedFile> files;
    private final Classes library;
    private final Path folder;

    Coverage(List<ChangedFile> files, Classes library, Scratch scratch) throws IOException {
        this.files = files;
        this.library = library;
        folder = scratch.newFolder();
        scratch.write(() -> AgentJar.extractTo(folder.resolve("agent.jar").toFile()));
    }

    /** Returns a launcher whose jobs record what they execute. */
    JobRunner.Launcher watching(JobRunner.Launcher launcher) {
        // Relative to a job's folder, since the agent's options cannot hold every character that a path can.
        String here = "../" + folder.getFileName() + "/";
        String names = changedClasses().map(name -> name.replace('/', '.')).collect(Collectors.joining(":"));
        // The model checker rewrites a class as it loads, so the agent keeps each version that it sees.
        String agent = "-javaagent:" + here + "agent.jar=destfile=" + here + "executed,classdumpdir=" + here
                + "classes,inclnolocationclasses=true,includes=" + names;
        return job -> {
            List<String> command = new ArrayList<>(launcher.command(job));
            if (WATCHED.contains(job.harness()) && !job.isCanary() && !names.isEmpty()) {
                command.add(1, agent);
            }
            return command;
        };
    }

    List<Warning> warnings() throws IOException {
        Map<String, SortedSet<Integer>> missed = new TreeMap<>();
        Analyzer code = new Analyzer(
                new ExecutionDataStore(),
                type -> missed.computeIfAbsent(Classes.sourceOf(type.getName()), first -> new TreeSet<>())
                        .addAll(lines(type, true)));
        for (String name : changedClasses().toList()) {
            code.analyzeClass(library.bytes(name), name);
        }
        if (Files.exists(folder.resolve("executed")) && Files.exists(folder.resolve("classes"))) {
            ExecFileLoader executed = new ExecFileLoader();
            executed.load(folder.resolve("executed").toFile());
            new Analyzer(
                            executed.getExecutionDataStore(),
                            type -> missed.getOrDefault(Classes.sourceOf(type.getName()), new TreeSet<>())
                                    .removeAll(lines(type, false)))
                    .analyzeAll(folder.resolve("classes").toFile());
        }
        List<Warning> warnings = new ArrayList<>();
        for (ChangedFile file : files) {
            SortedSet<Integer> lines = missed.getOrDefault(file.path(), new TreeSet<>());
            lines.retainAll(file.added().keySet());
            if (!lines.isEmpty()) {
                String message = "touches lines of " + file.name() + " that no property or model check executed: "
                        + lines.stream().map(String::valueOf).collect(Collectors.joining(", "));
                warnings.add(new Warning(Kind.NOT_EXECUTED, file.path(), message));
            }
        }
        return warnings;
    }

    private Stream<String> changedClasses() {
        return files.stream().flatMap(file -> library.compiledFrom(file.path()).stream());
    }

    /** Returns the lines that were executed at least in part, or else all that have code. */
    private static Set<Integer> lines(IClassCoverage type, boolean all) {
        Set<Integer> lines = new TreeSet<>();
        for (int line = type.getFirstLine(); line > 0 && line <= type.getLastLine(); line++) {
            ICounter instructions = type.getLine(line).getInstructionCounter();
            if ((all ? instructions.getTotalCount() : instructions.getCoveredCount()) > 0) {
                lines.add(line);
            }
        }
        return lines;
    }
}
