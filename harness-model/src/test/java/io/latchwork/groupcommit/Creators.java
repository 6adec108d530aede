package io.latchwork.groupcommit;

import io.latchwork.internal.FileGuard;
import io.latchwork.model.DiskClients;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;

/** One thread creates a log, while another finds the new file, resumes it and commits a record. */
public final class Creators extends DiskClients {
    private static final Path FILE = Path.of("log");

    public Creators(String... arguments) {
        super(arguments);
    }

    @Override
    protected String perform(String verb, String argument) throws IOException {
        if (verb.equals("start")) {
            return "";
        }
        try (LogFile log = verb.equals("create") ? LogFile.create(FILE) : LogFile.resume(FILE, 0)) {
            if (verb.equals("resume")) {
                log.append(new byte[] {1});
                log.sync();
                promise("record");
            }
            return verb + "d";
        } catch (NoSuchFileException | FileAlreadyExistsException | FileGuard.InUseException e) {
            return verb + " refused";
        }
    }

    @Override
    protected void recover(List<String[]> promises) throws IOException {
        require(promises.isEmpty() || (Files.exists(FILE) && Files.size(FILE) == 1), "a synced record is lost");
    }
}
