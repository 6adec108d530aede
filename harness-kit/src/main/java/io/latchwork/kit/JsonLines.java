package io.latchwork.kit;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;

/** A file of records, one a line, that one process appends to while another reads it. */
public final class JsonLines<T> {
    private static final Gson GSON = new Gson();

    private final Path file;
    private final Class<T> type;
    private int bytesRead;

    public JsonLines(Path file, Class<T> type) {
        this.file = file;
        this.type = type;
    }

    public synchronized void append(T record) {
        try {
            Files.writeString(file, GSON.toJson(record) + "\n", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Returns the records finished since the last call. A line still being written waits for the next. */
    public synchronized List<T> readNew() throws IOException {
        byte[] bytes = Files.exists(file) ? Files.readAllBytes(file) : new byte[0];
        int end = bytes.length;
        while (end > bytesRead && bytes[end - 1] != '\n') {
            end--;
        }
        String fresh = new String(bytes, bytesRead, end - bytesRead, UTF_8);
        bytesRead = end;
        return fresh.lines().map(line -> GSON.fromJson(line, type)).toList();
    }
}
