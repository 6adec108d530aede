package io.latchwork.wal;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** What a power failure is sure to leave of a {@link WatchedDisk}: the names and the contents at their last syncs. */
final class SyncedFiles implements WatchedDisk.Watcher {
    private final WatchedDisk disk;
    private final Set<Object> seen = new HashSet<>();
    private final Map<Path, Object> names = new HashMap<>();
    private final Map<Object, byte[]> contents = new HashMap<>();

    SyncedFiles(WatchedDisk disk) {
        this.disk = disk;
    }

    @Override
    public void see(String call) throws IOException {
        if (call.equals("sync log")) {
            names.clear();
            for (Path file : Logs.files(disk.real)) {
                names.put(file, identityOf(file));
            }
        } else if (call.startsWith("sync ") && !call.equals("sync parent")) {
            String name = call.substring("sync ".length());
            Path file = disk.real.resolve(name.matches(".\\.wal") ? "0".repeat(15) + name : name);
            contents.put(identityOf(file), Files.readAllBytes(file));
        }
    }

    /** Insists that recovery would find every byte from the start that it would read to the log's durable position. */
    void assertHoldAllOf(WriteAheadLog log, String story) throws IOException {
        Path controlFile = disk.real.resolve(Control.FILE_NAME);
        Control control = Control.read(controlFile, new ByteArrayInputStream(synced(controlFile, story)));
        assertEquals(log.start(), control.start(), story);
        Segments segments = new Segments(disk.real, control.segmentBytes());
        long durable = log.durablePosition();
        for (long at = control.start(); at < durable; at = segments.startOf(segments.numberOf(at) + 1)) {
            Path file = segments.file(segments.numberOf(at));
            int from = segments.offsetOf(at);
            int to = (int) Math.min(segments.segmentBytes(), from + durable - at);
            assertTrue(
                    Arrays.equals(synced(file, story), from, to, Files.readAllBytes(file), from, to),
                    () -> story + ": records are not synced in " + file.getFileName());
        }
    }

    private byte[] synced(Path file, String story) {
        byte[] bytes = contents.get(names.get(file));
        assertNotNull(bytes, () -> story + ": a power failure would lose " + file.getFileName());
        return bytes;
    }

    private Object identityOf(Path file) throws IOException {
        Object identity = Files.readAttributes(file, BasicFileAttributes.class).fileKey();
        if (seen.add(identity)) { // a second name keeps the system from giving this identity to a later file
            Files.createLink(disk.real.resolveSibling("seen-" + seen.size()), file);
        }
        return identity;
    }
}
