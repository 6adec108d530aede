package io.latchwork.cli.library;

import io.latchwork.cli.Harness;
import io.latchwork.cli.run.Job;
import io.latchwork.cli.run.JobRunner;
import io.latchwork.cli.run.Result;
import io.latchwork.cli.run.Scratch;
import io.latchwork.kit.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import org.jacoco.agent.AgentJar;
import org.jacoco.core.analysis.Analyzer;
import org.jacoco.core.analysis.ICounter;
import org.jacoco.core.analysis.ISourceNode;
import org.jacoco.core.data.ExecutionData;
import org.jacoco.core.data.ExecutionDataStore;
import org.jacoco.core.tools.ExecFileLoader;

/**
 * Finds which checks execute which lines, with JaCoCo. It watches the properties, the unit tests and the model checker
 * alone: Lincheck would take its probes for shared memory, and they would disturb the races of a stress run.
 */
public final class Coverage {
    public static final List<Harness> WATCHED = List.of(Harness.MODEL, Harness.PROPERTIES);

    /** The lines that each check executed, by source file. */
    public record Reach(Map<Result, Map<String, Set<Integer>>> lines) {
        /** Returns the checks that executed any of these lines. */
        public List<Result> checksAt(String file, Collection<Integer> wanted) {
            return lines.entrySet().stream()
                    .filter(check -> wanted.stream().anyMatch(check.getValue().getOrDefault(file, Set.of())::contains))
                    .map(Map.Entry::getKey)
                    .toList();
        }
    }

    private final String watchedClasses;
    private final Scratch scratch;
    private final Path agent;
    private final Map<Path, Job> recordings = new ConcurrentHashMap<>();

    /** Prepares to watch the classes of these source files. */
    public Coverage(Collection<String> files, Classes library, Scratch scratch) throws IOException {
        this.scratch = scratch;
        watchedClasses = files.stream()
                .flatMap(file -> library.compiledFrom(file).stream())
                .map(name -> name.replace('/', '.'))
                .collect(Collectors.joining(":"));
        agent = scratch.newFolder().resolve("agent.jar");
        scratch.write(() -> AgentJar.extractTo(agent.toFile()));
    }

    /** Returns a launcher whose jobs record what they execute, and whose properties take in the key's unit tests. */
    public JobRunner.Launcher watching(JobRunner.Launcher launcher) {
        return job -> {
            if (!WATCHED.contains(job.harness()) || job.isCanary() || watchedClasses.isEmpty()) {
                return launcher.command(job);
            }
            Path folder = scratch.newFolder();
            recordings.put(folder, job);
            List<String> command = recordingIn(folder, launcher.command(job));
            command.add(1, "-D" + Settings.UNIT_TESTS + "=" + (job.harness() == Harness.PROPERTIES));
            return command;
        };
    }

    /** Makes a harness's command record each check in a file of this scratch folder that has the check's name. */
    public List<String> recordingIn(Path folder, List<String> harness) {
        List<String> command = new ArrayList<>(harness);
        // Relative to the job's folder, since the agent's options cannot hold every character that a path can.
        // The model checker rewrites a class as it loads, so the agent keeps each version that it sees.
        command.addAll(
                1,
                List.of(
                        "-javaagent:" + folder.relativize(agent) + "=output=none,classdumpdir=../"
                                + folder.getFileName() + "/.classes,inclnolocationclasses=true,includes="
                                + watchedClasses,
                        "-D" + Settings.EXECUTED + "=" + folder));
        return command;
    }

    /** Reads what the checks that passed have executed. */
    public Reach reachOf(List<Result> results) throws IOException {
        Map<Result, Map<String, Set<Integer>>> lines = new LinkedHashMap<>();
        for (Result result : results) {
            for (Map.Entry<Path, Job> recording : recordings.entrySet()) {
                Job job = recording.getValue();
                Path executed = recording.getKey().resolve(result.name());
                if (result.verdict().passed()
                        && job.key().equals(result.key())
                        && job.harness().toString().equals(result.harness())
                        && Files.exists(executed)) {
                    lines.put(result, executedLines(executed));
                }
            }
        }
        return new Reach(lines);
    }

    /** Returns the lines of a source file that have code, in all of its methods or outside its constructors. */
    public static SortedSet<Integer> linesWithCode(String file, Classes library, boolean withConstructors)
            throws IOException {
        SortedSet<Integer> lines = new TreeSet<>();
        Analyzer analyzer = new Analyzer(
                new ExecutionDataStore(),
                type -> type.getMethods().stream()
                        .filter(method -> withConstructors || !method.getName().startsWith("<"))
                        .forEach(method -> lines.addAll(lines(method, ICounter::getTotalCount))));
        for (String name : library.compiledFrom(file)) {
            analyzer.analyzeClass(library.bytes(name), name);
        }
        return lines;
    }

    /** Reads one check's recording, and returns its lines by source file. */
    public static Map<String, Set<Integer>> executedLines(Path executed) throws IOException {
        ExecFileLoader loader = new ExecFileLoader();
        loader.load(executed.toFile());
        Map<String, Set<Integer>> lines = new HashMap<>();
        Analyzer analyzer = new Analyzer(
                loader.getExecutionDataStore(),
                type -> lines.computeIfAbsent(Classes.sourceOf(type.getName()), first -> new TreeSet<>())
                        .addAll(lines(type, ICounter::getCoveredCount)));
        for (ExecutionData type : loader.getExecutionDataStore().getContents()) {
            String version = ".classes/%s.%016x.class".formatted(type.getName(), type.getId());
            analyzer.analyzeClass(Files.readAllBytes(executed.resolveSibling(version)), type.getName());
        }
        return lines;
    }

    private static Set<Integer> lines(ISourceNode code, ToIntFunction<ICounter> counted) {
        Set<Integer> lines = new TreeSet<>();
        for (int line = code.getFirstLine(); line > 0 && line <= code.getLastLine(); line++) {
            if (counted.applyAsInt(code.getLine(line).getInstructionCounter()) > 0) {
                lines.add(line);
            }
        }
        return lines;
    }
}
