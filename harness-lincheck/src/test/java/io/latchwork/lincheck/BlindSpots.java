package io.latchwork.lincheck;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.latchwork.internal.Parker;
import io.latchwork.kit.IncompleteCheck;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Refuses to model-check code that makes a call which Lincheck would pass over in silence. */
final class BlindSpots {
    // It never switches threads at the first two, and the third goes around the monitor parker.
    private static final List<String> CALLS = List.of("getAndBitwise", "compareAndExchange", "locks/LockSupport");

    private BlindSpots() {}

    static void refuseInLibrary() {
        try {
            Path library = Path.of(Parker.class
                    .getProtectionDomain()
                    .getCodeSource()
                    .getLocation()
                    .toURI());
            if (Files.isDirectory(library)) {
                refuseUnder(library);
            } else {
                try (FileSystem jar = FileSystems.newFileSystem(library)) {
                    refuseUnder(jar.getPath("/"));
                }
            }
        } catch (IOException | URISyntaxException e) {
            throw new IncompleteCheck("cannot read the library's classes", e);
        }
    }

    static void refuseUnder(Path classes) throws IOException {
        try (Stream<Path> files = Files.walk(classes)) {
            for (Path file : files.toList()) {
                String name = String.valueOf(file.getFileName());
                if (name.endsWith(".class") && !name.equals("SystemParker.class")) {
                    String constants = Files.readString(file, ISO_8859_1);
                    for (String call : CALLS) {
                        if (constants.contains(call)) {
                            throw new IncompleteCheck(name + " uses " + call + ", which Lincheck does not model", null);
                        }
                    }
                }
            }
        }
    }
}
