package io.latchwork.cli.run;

import io.latchwork.cli.Harness;
import io.latchwork.kit.Settings;
import io.latchwork.kit.WarmHarness;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * The classes that {@code ./latchwork} built, and how to start a JVM on them.
 *
 * @param sources the tree whose algorithms and models are checked: the checkout, or a scratch copy
 * @param library the classes of those algorithms
 */
public record Build(Path checkout, Path sources, Path library) implements JobRunner.Launcher {
    private static final String LIBRARY = "algorithms/target/quick/classes";
    private static final String ONE_COLLECTOR = "-XX:+UseSerialGC";
    private static final List<String> QUICK_JVM = List.of("-XX:TieredStopAtLevel=1", ONE_COLLECTOR);
    private static final String NO_SHRINKING = "-Djqwik.shrinking.default=OFF";

    public static Build ofCheckout() {
        return of(Settings.checkout());
    }

    public static Build of(Path checkout) {
        return new Build(checkout, checkout, checkout.resolve(LIBRARY));
    }

    /** Returns a module's class path, with this build's library in the place of the checkout's. */
    public String classPath(String module) throws IOException {
        Path output = checkout.resolve(module).resolve("target/quick");
        return String.join(
                        File.pathSeparator,
                        testClasses(module).toString(),
                        output.resolve("classes").toString(),
                        Files.readString(output.resolve("classpath.txt")).strip())
                .replace(checkout.resolve(LIBRARY).toString(), library.toString());
    }

    /** Returns the command that starts a module's main class, to which its arguments can be added. */
    public List<String> java(String module, String mainClass, boolean deep, long seed) throws IOException {
        // The properties can take in the library's unit tests.
        String unitTests = module.equals(Harness.PROPERTIES.module) ? File.pathSeparator + classPath("algorithms") : "";
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(List.of("-ea", "-cp", classPath(module) + unitTests));
        command.add("-D" + Settings.CHECKOUT + "=" + checkout);
        command.add("-D" + Settings.SOURCES + "=" + sources);
        command.add("-D" + Settings.DEEP + "=" + deep);
        command.add("-D" + Settings.SEED + "=" + seed);
        command.add(mainClass);
        return command;
    }

    /** The optimizing compiler takes more time than it saves, except in a long job. Lincheck stresses optimized code. */
    @Override
    public List<String> command(Job job) throws IOException {
        return command(job, !job.isLong() && (job.harness() != Harness.LINCHECK || job.isCanary()));
    }

    /** Returns a launcher for jobs that should fail in seconds, and whose counter-example need not be the smallest. */
    public JobRunner.Launcher briefly() {
        return job -> {
            List<String> command = command(job, true);
            command.add(1, NO_SHRINKING);
            return command;
        };
    }

    /** Returns the command that starts a {@link WarmHarness}, which is given a library with each order. */
    public List<String> warmHarness(Harness harness) throws IOException {
        List<String> command = java(harness.module, WarmHarness.class.getName(), false, Settings.DEFAULT_SEED);
        int classPath = command.indexOf("-cp") + 1;
        command.set(classPath, command.get(classPath).replace(library + File.pathSeparator, ""));
        command.addAll(1, QUICK_JVM);
        command.add(1, NO_SHRINKING);
        // A mutant may allocate without end.
        command.add(1, "-Xmx1g");
        command.add(1, "-D" + Settings.UNIT_TESTS + "=" + (harness == Harness.PROPERTIES));
        return command;
    }

    public Path testClasses(String module) {
        return checkout.resolve(module).resolve("target/quick/test-classes");
    }

    private List<String> command(Job job, boolean brief) throws IOException {
        List<String> command = java(job.harness().module, job.harness().mainClass, job.deep(), job.seed());
        if (brief) {
            command.addAll(1, QUICK_JVM);
        } else if (!Cores.mustRunAlone(job.harness())) {
            command.add(1, ONE_COLLECTOR); // the other cores have jobs of their own
        }
        return command;
    }
}
