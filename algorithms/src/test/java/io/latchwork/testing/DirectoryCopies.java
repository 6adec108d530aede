package io.latchwork.testing;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Copies the files under a directory, by their relative names. A copy of open files is what a killed process leaves. */
final class DirectoryCopies {
    private DirectoryCopies() {}

    static List<Path> filesUnder(Path directory) {
        List<Path> files = new ArrayList<>();
        for (File entry : directory.toFile().listFiles()) {
            files.addAll(entry.isDirectory() ? filesUnder(entry.toPath()) : List.of(entry.toPath()));
        }
        return files;
    }

    static Map<Path, byte[]> take(Path directory) throws IOException {
        Map<Path, byte[]> copy = new TreeMap<>();
        for (Path file : filesUnder(directory)) {
            copy.put(directory.relativize(file), Files.readAllBytes(file));
        }
        return copy;
    }

    static Path restore(Map<Path, byte[]> copy, Path directory) throws IOException {
        empty(directory);
        for (Map.Entry<Path, byte[]> file : copy.entrySet()) {
            Files.write(placeFor(file.getKey(), directory), file.getValue());
        }
        return directory;
    }

    static Path placeFor(Path name, Path directory) {
        Path file = directory.resolve(name);
        file.getParent().toFile().mkdirs();
        return file;
    }

    /** Makes the directory if there is none, and leaves those inside it. */
    static Path empty(Path directory) throws IOException {
        directory.toFile().mkdirs();
        for (Path file : filesUnder(directory)) {
            Files.delete(file);
        }
        return directory;
    }
}
