package io.latchwork.cli.mutants;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Reads the recorded reasons why some mutants change no behaviour. After a line with the version, each line of a file
 * is a mutant's name and then its reason.
 */
final class Equivalents {
    static final String FOLDER = "algorithms/equivalent-mutants";

    private static final String VERSION = "version 1";

    private Equivalents() {}

    /** Returns the reasons by the names of their mutants. */
    static Map<String, String> in(Path checkout) throws IOException {
        Map<String, String> reasons = new LinkedHashMap<>();
        if (Files.isDirectory(checkout.resolve(FOLDER))) {
            try (Stream<Path> files = Files.list(checkout.resolve(FOLDER))) {
                for (Path file : files.filter(one -> one.toString().endsWith(".txt"))
                        .sorted()
                        .toList()) {
                    read(file, reasons);
                }
            }
        }
        return reasons;
    }

    /**
     * Returns the recorded names that no mutant has any more. A name does not say its package, so it is not judged if a
     * file whose mutants were not listed has a class of that name.
     */
    static List<String> stale(Collection<String> recorded, List<String> mutants, List<String> filesLeftOut) {
        return recorded.stream()
                .filter(name -> !mutants.contains(name))
                .filter(name -> {
                    String type = name.substring(0, name.indexOf('.') + 1);
                    return mutants.stream().anyMatch(mutant -> mutant.startsWith(type))
                            && filesLeftOut.stream().noneMatch(file -> file.endsWith("/" + type + "java"));
                })
                .toList();
    }

    private static void read(Path file, Map<String, String> reasons) throws IOException {
        String name = FOLDER + "/" + file.getFileName();
        List<String> lines = new String(Files.readAllBytes(file), UTF_8)
                .replace("\uFEFF", "")
                .lines()
                .map(line -> line.replace('\u00A0', ' ').strip())
                .filter(line -> !line.isEmpty() && !line.startsWith("#"))
                .toList();
        if (lines.isEmpty() || !lines.get(0).equals(VERSION)) {
            throw new IOException(name + " must be UTF-8 text that begins with '" + VERSION + "'");
        }
        for (String line : lines.subList(1, lines.size())) {
            String[] parts = line.split("\\s+", 2);
            if (parts.length < 2) {
                throw new IOException(name + " gives no reason for " + line);
            }
            if (reasons.put(parts[0], parts[1]) != null) {
                throw new IOException(name + " names " + parts[0] + " twice");
            }
        }
    }
}
