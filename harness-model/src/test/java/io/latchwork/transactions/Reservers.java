package io.latchwork.transactions;

import io.latchwork.internal.Directories;
import io.latchwork.model.DiskClients;
import io.latchwork.transactions.ControlFile.Contents;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Threads around the control files alone. They {@code reserve:XID}, {@code release:XID}, {@code note:POSITION} or {@code close}. */
public final class Reservers extends DiskClients {
    private static final Path DIRECTORY = Path.of("store");

    private Controls controls;

    public Reservers(String... arguments) {
        super(arguments);
    }

    @Override
    protected String perform(String verb, String object) throws IOException {
        switch (verb) {
            case "open" -> {
                Files.createDirectories(DIRECTORY.resolve(DataDirectory.LOG));
                Files.createDirectories(DIRECTORY.resolve(DataDirectory.STATUSES));
                Directories.sync(DIRECTORY.toRealPath().getParent());
                Controls.create(DIRECTORY, 2);
                Directories.sync(DIRECTORY);
                controls = new Controls(DIRECTORY, 0, 2);
            }
            case "reserve" -> controls.reserve(Long.parseLong(object));
            case "release" -> controls.releaseFrom(Long.parseLong(object));
            case "note" -> controls.noteStatusesUpTo(Long.parseLong(object));
            case "close" -> controls.close();
            default -> throw new IllegalArgumentException(verb);
        }
        promise(verb + " " + object);
        return verb;
    }

    @Override
    protected void recover(List<String[]> promises) throws IOException {
        if (promises.isEmpty() && Files.notExists(Controls.outerPath(DIRECTORY))) {
            return;
        }
        require(Files.isDirectory(DIRECTORY.resolve(DataDirectory.LOG)), "the directory looks whole without its log");
        Contents found = Controls.read(DIRECTORY);
        for (String[] promise : promises) {
            switch (promise[0]) {
                case "reserve" -> require(found.xidLimit() > Long.parseLong(promise[1]), "XidsAreNeverReused");
                case "note" -> require(found.statusesUpTo() == Long.parseLong(promise[1]), "StatusesMeetTheLog");
                default -> {}
            }
        }
    }
}
