package io.latchwork.cli.explore;

import io.latchwork.checker.Threads;
import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** A class path as {@code java} takes it: folders, jars and {@code folder/*}. */
final class UserClassPath {
    private UserClassPath() {}

    /**
     * Returns a loader of these entries, and of {@link Threads} in case a scenario uses that. An entry that does not
     * exist is skipped, as a build tool's path often has such.
     *
     * @throws IllegalArgumentException if none exists
     */
    static URLClassLoader open(String classPath) throws IOException {
        List<URL> urls = new ArrayList<>();
        for (String entry : classPath.split(File.pathSeparator, -1)) {
            for (Path path : expand(entry)) {
                urls.add(path.toAbsolutePath().normalize().toUri().toURL());
            }
        }
        if (urls.isEmpty()) {
            throw new IllegalArgumentException("there is no folder or jar at " + classPath);
        }
        urls.add(Threads.class.getProtectionDomain().getCodeSource().getLocation());
        return new URLClassLoader(urls.toArray(URL[]::new), null);
    }

    private static List<Path> expand(String entry) throws IOException {
        boolean everyJar = entry.equals("*") || entry.endsWith("/*");
        Path path = Path.of(everyJar ? entry.substring(0, entry.length() - 1) : entry);
        if (!everyJar || !Files.isDirectory(path)) {
            return Files.exists(path) ? List.of(path) : List.of();
        }
        try (Stream<Path> files = Files.list(path)) {
            return files.filter(file -> file.toString().toLowerCase(Locale.ROOT).endsWith(".jar"))
                    .sorted()
                    .toList();
        }
    }
}
