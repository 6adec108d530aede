package io.latchwork.groupcommit;

import io.latchwork.model.DiskClients;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A look at a file beside a write to it. The file starts with one byte, which {@code damage} turns into a zero. */
public final class Inspections extends DiskClients {
    private static final Path FILE = Path.of("log");

    private FileStorage storage;
    private boolean noticed;

    public Inspections(String... arguments) {
        super(arguments);
    }

    @Override
    protected String perform(String verb, String object) throws IOException {
        switch (verb) {
            case "open" -> storage = FileStorage.open(Files.write(FILE, new byte[] {1}), 1);
            case "write" -> storage.write(1, new byte[] {2}, 0, 1);
            case "sync" -> storage.sync();
            case "damage" -> {
                try (RandomAccessFile other = new RandomAccessFile(FILE.toFile(), "rw")) {
                    other.write(0);
                }
            }
            case "look" -> {
                try {
                    storage.requireInPlace(true);
                } catch (IOException e) {
                    noticed = true;
                    return "noticed";
                }
            }
            case "insist" -> require(noticed, "NoSilentLoss: no look noticed that an inspected byte was lost");
            default -> throw new IllegalArgumentException(verb);
        }
        return verb;
    }

    @Override
    protected void recover(List<String[]> promises) {}
}
