package io.latchwork.cli.mutants;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.Trees;
import io.latchwork.cli.library.Classes;
import io.latchwork.cli.library.LibraryCopy;
import io.latchwork.cli.run.Build;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.tools.JavaCompiler;
import javax.tools.StandardJavaFileManager;

/** Lists the mutants of the library. */
public final class Mutants {
    private Mutants() {}

    /** Returns the mutants of these source files, in the order of their lines. */
    public static List<Mutant> of(Collection<String> files, Build build, Classes library) throws IOException {
        JavaCompiler javac = LibraryCopy.compiler();
        List<Mutant> mutants = new ArrayList<>();
        try (StandardJavaFileManager manager = javac.getStandardFileManager(null, null, UTF_8)) {
            // All of the library, since whether a call touches shared memory depends on the method that it calls.
            List<Path> all =
                    library.sourceFiles().stream().map(build.sources()::resolve).toList();
            JavacTask task = (JavacTask) javac.getTask(
                    null,
                    manager,
                    problem -> {},
                    List.of("-proc:none", "-cp", build.classPath("algorithms")),
                    null,
                    manager.getJavaFileObjectsFromPaths(all));
            Iterable<? extends CompilationUnitTree> units = task.parse();
            task.analyze();
            Trees trees = Trees.instance(task);
            SharedAccesses accesses = new SharedAccesses(trees);
            for (CompilationUnitTree unit : units) {
                Path path = manager.asPath(unit.getSourceFile());
                String file = build.sources().relativize(path).toString();
                if (files.contains(file)) {
                    Source source = new Source(file, Files.readString(path), unit, trees);
                    Stream.concat(
                                    UsualMutants.of(source, library).stream(),
                                    ConcurrencyMutants.of(source, accesses).stream())
                            .sorted(Comparator.comparing(
                                    mutant -> mutant.lines().get(0)))
                            .forEach(mutants::add);
                }
            }
        }
        Map<String, Integer> namesakes = new HashMap<>();
        mutants.replaceAll(mutant -> {
            int count = namesakes.merge(mutant.name(), 1, Integer::sum);
            return count == 1 ? mutant : mutant.named(mutant.name() + "-" + count);
        });
        return mutants;
    }
}
