package io.latchwork.checker.report;

import io.latchwork.checker.CounterExample;
import io.latchwork.checker.search.Script;
import java.io.File;
import java.io.IOException;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import java.util.zip.CRC32;

/**
 * A saved counter-example: a line with the format's version, lines of a key and a value, and a checksum of them all.
 * Lines that begin with {@code #} are for people.
 */
public final class ReplayFile {
    /** Format 1 has {@code SHARING_INITIALIZER} where format 2 has {@code FACT}, and no {@code CLOCK_JUMP}. */
    public enum Key {
        SCENARIO,
        CALL,
        ARGUMENT,
        LINEARIZABLE,
        ROUND,
        BOUNDS,
        UNFOLD,
        WEAKENED,
        CLASS_PATH,
        ALLOWED_RACE,
        TOLERATE_RACES,
        LATE_TIMEOUTS,
        SAMPLE,
        FLUKES,
        CLOCK_JUMP,
        DISK,
        SHARING_INITIALIZER,
        FACT,
        CLASS,
        FAILURE,
        MOVE
    }

    private static final String MAGIC = "latchwork-counter-example ";
    private static final String VERSION = "2";
    private static final String FIRST_VERSION = "1";
    private static final String CHECKSUM = "CHECKSUM ";
    private static final int MAX_BYTES = 16 << 20;

    private final Map<Key, List<String>> values = new LinkedHashMap<>();

    private boolean isOfFirstFormat;
    private String summary = "";

    /** Whether its moves are those of the first release's search, whose steps were not the same as today's. */
    public boolean isOfFirstFormat() {
        return isOfFirstFormat;
    }

    /** The first line of its story, or nothing if the comments have been taken out. */
    public String summary() {
        return summary;
    }

    public ReplayFile add(Key key, Iterable<?> items) {
        items.forEach(
                item -> values.computeIfAbsent(key, k -> new ArrayList<>()).add(item.toString()));
        return this;
    }

    public ReplayFile addScript(Script script) {
        return add(
                Key.MOVE,
                script.lines().stream()
                        .map(m -> m.thread() + " " + m.option() + " " + m.signature())
                        .toList());
    }

    public List<String> all(Key key) {
        return values.getOrDefault(key, List.of());
    }

    /** Throws {@link IllegalArgumentException} unless there is exactly one. */
    public String only(Key key) {
        if (all(key).size() != 1) {
            throw new IllegalArgumentException("it must have one " + key + " line");
        }
        return all(key).get(0);
    }

    /** Throws {@link IllegalArgumentException} if one is malformed. */
    public Script script() {
        List<Script.Line> moves = new ArrayList<>();
        for (String line : all(Key.MOVE)) {
            if (!line.matches("\\d{1,3} \\d{1,9} -?\\d+")) {
                throw new IllegalArgumentException("\"" + line + "\" is not a move");
            }
            String[] parts = line.split(" ", -1);
            moves.add(new Script.Line(
                    Integer.parseInt(parts[0]), Integer.parseInt(parts[1]), Integer.parseInt(parts[2])));
        }
        return new Script(moves);
    }

    /** Writes it under a name made of the scenario's and the checksum, so that no other failure overwrites it. */
    public Path saveIn(Path directory, CounterExample story) throws IOException {
        List<String> lines = new ArrayList<>(List.of(MAGIC + VERSION));
        values.forEach((key, items) -> items.forEach(item -> lines.add((key + " " + escape(item)).strip())));
        String checksum = checksum(lines);
        lines.add(CHECKSUM + checksum);
        story.toString().lines().forEach(line -> lines.add(("# " + line).strip()));
        Files.createDirectories(directory);
        byte[] text = (String.join("\n", lines) + "\n").getBytes(StandardCharsets.UTF_8);
        return Files.write(directory.resolve(stem(only(Key.SCENARIO)) + "-" + checksum + ".replay"), text);
    }

    /** The files in the folder whose names could be this scenario's, the newest first. */
    public static List<Path> savedIn(Path directory, String scenario) {
        String pattern = stem(scenario) + "-\\p{XDigit}{8}\\.replay";
        File[] files = directory.toFile().listFiles((folder, name) -> name.matches(pattern));
        return Stream.of(Objects.requireNonNullElse(files, new File[0]))
                .sorted(Comparator.comparingLong(File::lastModified).reversed())
                .map(File::toPath)
                .toList();
    }

    private static String stem(String scenario) {
        return scenario.replaceAll(".*\\.", "").replaceAll("\\W", "-");
    }

    /** Throws {@link IllegalArgumentException} with the reason if the file cannot be used. */
    public static ReplayFile read(Path file) {
        List<String> all = linesOf(file);
        List<String> lines = all.stream().filter(line -> !line.startsWith("#")).toList();
        if (lines.isEmpty() || !lines.get(0).startsWith(MAGIC)) {
            throw new IllegalArgumentException("it is not a saved counter-example");
        }
        String version = lines.get(0).substring(MAGIC.length());
        if (!version.equals(VERSION) && !version.equals(FIRST_VERSION)) {
            throw new IllegalArgumentException(
                    "it has format " + version + ", and this checker reads formats up to " + VERSION);
        }
        int last = lines.size() - 1;
        if (!lines.get(last).equals(CHECKSUM + checksum(lines.subList(0, last)))) {
            throw new IllegalArgumentException("it is damaged: its checksum is missing or wrong");
        }
        ReplayFile saved = new ReplayFile();
        saved.isOfFirstFormat = version.equals(FIRST_VERSION);
        int story = all.indexOf(lines.get(last)) + 1;
        saved.summary = story < all.size() ? all.get(story).substring(1).strip() : "";
        for (String line : lines.subList(1, last)) {
            String[] parts = (line + (line.contains(" ") ? "" : " ")).split(" ", 2);
            saved.add(Key.valueOf(parts[0]), List.of(URLDecoder.decode(parts[1], StandardCharsets.UTF_8)));
        }
        return saved;
    }

    private static List<String> linesOf(Path file) {
        try {
            if (Files.size(file) > MAX_BYTES || !Files.isRegularFile(file)) {
                return List.of();
            }
            return decode(Files.readAllBytes(file))
                    .lines()
                    .map(String::strip)
                    .filter(line -> !line.isEmpty())
                    .toList();
        } catch (NoSuchFileException e) {
            throw new IllegalArgumentException("there is no such file", e);
        } catch (IOException e) {
            throw new IllegalArgumentException("it cannot be read: " + e, e);
        }
    }

    /** Takes the file as an editor or a shell on Windows may have saved it, too. */
    private static String decode(byte[] bytes) {
        boolean wide = bytes.length > 1 && (bytes[0] ^ bytes[1]) == 1 && (bytes[0] & bytes[1]) == (byte) 0xFE;
        String text = new String(bytes, wide ? StandardCharsets.UTF_16 : StandardCharsets.UTF_8);
        return text.startsWith("\uFEFF") ? text.substring(1) : text;
    }

    /** Escapes only what must be, to leave the file readable. */
    private static String escape(String value) {
        StringBuilder escaped = new StringBuilder();
        value.chars()
                .forEach(c -> escaped.append(
                        c < ' ' || (Character.isWhitespace(c) && !value.equals(value.strip())) || c == '%' || c == '+'
                                ? URLEncoder.encode(Character.toString(c), StandardCharsets.UTF_8)
                                : String.valueOf((char) c)));
        return escaped.toString();
    }

    private static String checksum(List<String> lines) {
        CRC32 crc = new CRC32();
        crc.update(String.join("\n", lines).getBytes(StandardCharsets.UTF_8));
        return String.format("%08x", crc.getValue());
    }
}
