package io.latchwork.transactions;

import io.latchwork.internal.Directories;
import io.latchwork.internal.LostFileException;
import io.latchwork.model.DiskClients;
import io.latchwork.transactions.ControlFile.Contents;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;

/**
 * One {@link ControlFile}, which is made over a longer file with the limit 1. A thread may {@code save} a higher limit,
 * and another may {@code remove} the file.
 */
public final class ControlWriters extends DiskClients {
    private static final Path FILE = Path.of("control");
    private static final Path ASIDE = Path.of("aside");

    private ControlFile file;
    private long saved = 1;
    private long removedWith = Long.MAX_VALUE;

    public ControlWriters(String... arguments) {
        super(arguments);
    }

    @Override
    protected String perform(String verb, String limit) throws IOException {
        switch (verb) {
            case "open" -> {
                Files.write(FILE, new byte[40], StandardOpenOption.CREATE, StandardOpenOption.SYNC);
                ControlFile.create(FILE, new Contents(1, 0));
                Directories.sync(Path.of("."));
                file = new ControlFile(FILE);
                promise("1");
            }
            case "save" -> {
                try {
                    file.save(new Contents(Long.parseLong(limit), 0));
                } catch (LostFileException e) {
                    return "missed it";
                }
                saved = Long.parseLong(limit);
                promise(limit);
            }
            case "remove" ->
                removedWith = ControlFile.read(Files.move(FILE, ASIDE)).xidLimit();
            case "compare" -> require(removedWith >= saved, "a save has not noticed that its file was removed before");
            default -> throw new IllegalArgumentException(verb);
        }
        return verb;
    }

    @Override
    protected void recover(List<String[]> promises) throws IOException {
        for (String[] promise : promises) {
            long limit = ControlFile.read(Files.exists(FILE) ? FILE : ASIDE).xidLimit();
            require(limit >= Long.parseLong(promise[0]), "XidsAreNeverReused: a limit that was saved is lost");
        }
    }
}
