package io.latchwork.cli;

import io.latchwork.kit.Settings;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The classes that {@code ./latchwork} built, and how to start a JVM on them.
 *
 * @param patched a tree with other sources and, in {@code classes}, the algorithms compiled from them
 */
record Build(Path checkout, @Nullable Path patched) implements JobRunner.Launcher {
    static Build ofCheckout() {
        return new Build(Settings.checkout(), null);
    }

    String classPath(String module) throws IOException {
        Path output = checkout.resolve(module).resolve("target/quick");
        List<String> entries = new ArrayList<>();
        if (patched != null) {
            entries.add(patched.resolve("classes").toString());
        }
        for (String folder : List.of("test-classes", "classes")) {
            entries.add(output.resolve(folder).toString());
        }
        entries.add(Files.readString(output.resolve("classpath.txt")).strip());
        return String.join(File.pathSeparator, entries);
    }

    /** Returns the command that starts a module's main class, to which its arguments can be added. */
    List<String> java(String module, String mainClass, boolean deep, long seed) throws IOException {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(List.of("-ea", "-cp", classPath(module)));
        command.add("-D" + Settings.CHECKOUT + "=" + checkout);
        command.add("-D" + Settings.SOURCES + "=" + (patched != null ? patched : checkout));
        command.add("-D" + Settings.DEEP + "=" + deep);
        command.add("-D" + Settings.SEED + "=" + seed);
        command.add(mainClass);
        return command;
    }

    @Override
    public List<String> command(Job job) throws IOException {
        return java(job.harness().module, job.harness().mainClass, job.deep(), job.seed());
    }
}
