package io.latchwork.cli.library;

import io.latchwork.cli.run.Build;
import io.latchwork.cli.run.Git;
import io.latchwork.cli.run.Scratch;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.tools.JavaCompiler;
import javax.tools.ToolProvider;

/** Makes scratch builds, in which the algorithms and the models differ from the checkout's. No linter runs on them. */
public record LibraryCopy(Build build, Scratch scratch) {
    public static final String ALGORITHMS = "algorithms/src/main/java";
    public static final String MODELS = "specs/src/main/promela";
    public static final String PROTOCOL = ".protocol";

    /** The message holds the compiler's words. */
    public static final class DoesNotCompile extends IOException {
        private static final long serialVersionUID = 1;

        DoesNotCompile(String message) {
            super(message);
        }
    }

    /** Applies a patch that touches these files. Throws, with the reason, if it does not apply or compile. */
    public Build patched(Path patch, List<String> touched) throws IOException, InterruptedException {
        Build copy = copyOfCheckout();
        try {
            new Git(copy.sources(), scratch).run("apply", patch.toString());
        } catch (Git.Refusal e) {
            throw new IOException("the patch does not apply\n" + e.getMessage(), e);
        }
        // Whole packages, since a class holds copies of its neighbours' constants.
        Set<Path> packages = touched.stream()
                .map(file -> copy.sources().resolve(file).getParent())
                .collect(Collectors.toSet());
        compile(
                files(copy.sources().resolve(ALGORITHMS)).stream()
                        .filter(file -> packages.contains(file.getParent()))
                        .toList(),
                copy);
        return copy;
    }

    /** Builds the library and the models as they were at a commit. */
    public Build at(String commit) throws IOException, InterruptedException {
        Build copy = newBuild();
        Path archive = copy.sources().resolve("sources.zip");
        new Git(build.checkout(), scratch)
                .run("archive", "--format=zip", "-o", archive.toString(), commit, "--", ALGORITHMS, MODELS);
        try (FileSystem zip = FileSystems.newFileSystem(archive)) {
            copySources(zip.getPath("/"), copy);
        }
        compile(files(copy.sources().resolve(ALGORITHMS)), copy);
        return copy;
    }

    /** Replaces the text of one source file, in which no constant may change. */
    public Build withSource(String file, String text) throws IOException {
        Build copy = copyOfCheckout();
        Path source = copy.sources().resolve(file);
        scratch.write(() -> Files.writeString(source, text));
        compile(List.of(source), copy);
        return copy;
    }

    /** Compiles other text for one source file, in which no constant may change, and returns its classes by name. */
    public Map<String, byte[]> compiled(String file, String text) throws IOException {
        Path folder = scratch.newFolder();
        try {
            Path source = folder.resolve(Path.of(file).getFileName());
            Path output = folder.resolve("classes");
            scratch.write(() -> Files.writeString(source, text));
            compile(List.of(source), build, output);
            Map<String, byte[]> classes = new TreeMap<>();
            for (Path compiled : files(output)) {
                String name = output.relativize(compiled).toString().replace(File.separatorChar, '/');
                classes.put(name.replaceFirst("\\.class$", ""), Files.readAllBytes(compiled));
            }
            return classes;
        } finally {
            scratch.remove(folder);
        }
    }

    public static JavaCompiler compiler() throws IOException {
        JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
        if (javac == null) {
            throw new IOException("this Java has no compiler; use a JDK");
        }
        return javac;
    }

    public Build copyOfCheckout() throws IOException {
        Build copy = newBuild();
        copySources(build.checkout(), copy);
        copy(build.library(), copy.library());
        return copy;
    }

    private Build newBuild() throws IOException {
        Path tree = scratch.newFolder();
        return new Build(build.checkout(), tree, tree.resolve("classes"));
    }

    private void copySources(Path root, Build to) throws IOException {
        copy(root.resolve(ALGORITHMS), to.sources().resolve(ALGORITHMS));
        copy(root.resolve(MODELS), to.sources().resolve(MODELS));
    }

    private void copy(Path from, Path to) throws IOException {
        scratch.write(() -> {
            for (Path file : files(from)) {
                Path copy = to.resolve(from.relativize(file).toString());
                Files.createDirectories(copy.resolveSibling(""));
                Files.copy(file, copy);
            }
        });
    }

    private void compile(List<Path> files, Build copy) throws IOException {
        compile(files, copy, copy.library());
    }

    private void compile(List<Path> files, Build copy, Path output) throws IOException {
        List<String> sources = files.stream()
                .map(Path::toString)
                .filter(file -> file.endsWith(".java") && !file.endsWith("-info.java"))
                .toList();
        if (sources.isEmpty()) {
            return;
        }
        JavaCompiler javac = compiler();
        List<String> arguments = new ArrayList<>(List.of("--release", "17", "-g", "-proc:none", "-encoding", "UTF-8"));
        arguments.addAll(List.of("-cp", copy.classPath("algorithms"), "-d", output.toString()));
        arguments.addAll(sources);
        scratch.write(() -> {
            // With a descriptor in its output folder, javac would compile a module and ignore the class path.
            Files.deleteIfExists(output.resolve("module-info.class"));
            ByteArrayOutputStream messages = new ByteArrayOutputStream();
            if (javac.run(null, messages, messages, arguments.toArray(String[]::new)) != 0) {
                throw new DoesNotCompile("the code does not compile\n"
                        + messages.toString(Charset.defaultCharset()).replace(copy.sources() + "/", ""));
            }
        });
    }

    static List<Path> files(Path folder) throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            return files.filter(Files::isRegularFile).sorted().toList();
        }
    }
}
