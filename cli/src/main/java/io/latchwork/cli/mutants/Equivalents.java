package io.latchwork.cli.mutants;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Reads the recorded reasons why some mutants change no behaviour. After a line with the version, each line of the file
 * is a mutant's name and then its reason.
 */
final class Equivalents {
    static final String FILE = "algorithms/equivalent-mutants.txt";

    private static final String VERSION = "version 1";

    private Equivalents() {}

    /** Returns the reasons by the names of their mutants. */
    static Map<String, String> in(Path checkout) throws IOException {
        Map<String, String> reasons = new LinkedHashMap<>();
        Path file = checkout.resolve(FILE);
        if (!Files.exists(file)) {
            return reasons;
        }
        List<String> lines = new String(Files.readAllBytes(file), UTF_8)
                .replace("\uFEFF", "")
                .lines()
                .map(line -> line.replace('\u00A0', ' ').strip())
                .filter(line -> !line.isEmpty() && !line.startsWith("#"))
                .toList();
        if (lines.isEmpty() || !lines.get(0).equals(VERSION)) {
            throw new IOException(FILE + " must be UTF-8 text that begins with '" + VERSION + "'");
        }
        for (String line : lines.subList(1, lines.size())) {
            String[] parts = line.split("\\s+", 2);
            if (parts.length < 2) {
                throw new IOException(FILE + " gives no reason for " + line);
            }
            if (reasons.put(parts[0], parts[1]) != null) {
                throw new IOException(FILE + " names " + parts[0] + " twice");
            }
        }
        return reasons;
    }
}
