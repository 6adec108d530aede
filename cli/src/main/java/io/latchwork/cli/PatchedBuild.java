package io.latchwork.cli;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import javax.tools.JavaCompiler;
import javax.tools.ToolProvider;

/** Applies a patch to a scratch copy of the algorithms and the models, and compiles it without the linters. */
final class PatchedBuild {
    private static final String ALGORITHMS = "algorithms/src/main/java";
    private static final String MODELS = "specs/src/main/promela";

    private PatchedBuild() {}

    /** Throws, with the reason, if the patch does not apply or the result does not compile. */
    static Build of(Build build, Path patch, Scratch scratch) throws IOException, InterruptedException {
        Path tree = scratch.newFolder();
        copy(build.checkout(), tree, ALGORITHMS);
        copy(build.checkout(), tree, MODELS);
        apply(patch, tree, scratch);
        compile(tree, build.classPath("algorithms"));
        return new Build(build.checkout(), tree);
    }

    private static void copy(Path from, Path to, String folder) throws IOException {
        for (Path file : files(from.resolve(folder))) {
            Path copy = to.resolve(from.relativize(file));
            Files.createDirectories(copy.resolveSibling(""));
            Files.copy(file, copy);
        }
    }

    private static void apply(Path patch, Path tree, Scratch scratch) throws IOException, InterruptedException {
        ProcessBuilder git = new ProcessBuilder("git", "apply", patch.toString()).directory(tree.toFile());
        // If git found the checkout around the copy, it would skip every file of the patch and succeed.
        git.environment().keySet().removeIf(name -> name.startsWith("GIT_"));
        git.environment().put("GIT_DIR", tree.resolve("no-repository").toString());
        Path log = tree.resolve("git.log");
        Process process = scratch.start(git, log);
        if (!Scratch.watch(process, Duration.ofMinutes(1), () -> {}) || process.exitValue() != 0) {
            throw new IOException("the patch does not apply\n" + Scratch.tail(log));
        }
    }

    private static void compile(Path tree, String classPath) throws IOException {
        JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
        if (javac == null) {
            throw new IOException("this Java has no compiler; use a JDK");
        }
        List<String> arguments = new ArrayList<>(List.of("--release", "17", "-g", "-proc:none", "-encoding", "UTF-8"));
        arguments.addAll(List.of("-cp", classPath, "-d", tree.resolve("classes").toString()));
        files(tree.resolve(ALGORITHMS)).stream()
                .map(Path::toString)
                .filter(file -> file.endsWith(".java") && !file.endsWith("module-info.java"))
                .forEach(arguments::add);
        ByteArrayOutputStream messages = new ByteArrayOutputStream();
        if (javac.run(null, messages, messages, arguments.toArray(String[]::new)) != 0) {
            throw new IOException("the patched code does not compile\n" + messages.toString(Charset.defaultCharset()));
        }
    }

    private static List<Path> files(Path folder) throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            return files.filter(Files::isRegularFile).toList();
        }
    }
}
