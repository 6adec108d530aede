package io.latchwork.wal;

import static io.latchwork.wal.Logs.SEGMENT;
import static io.latchwork.wal.Logs.commit;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/**
 * Each change that a step makes to the files fails in turn, and then comes other work than a repeat of that step.
 * Whatever is acknowledged afterwards would survive a power failure.
 */
@DisabledOnOs(OS.WINDOWS) // whose files have no keys, and whose directories no syncs
class WorkAfterFaultsTest {
    private static final String CHANGES = "(create|sync|move|delete) .*";

    @TempDir
    Path scratch;

    @Test
    void afterAnAppendThatNeedsSeveralSegments() throws IOException {
        failEachChange("short", "long", "short short short");
        failEachChange("short short discard", "long", "short discard short short");
        failEachChange("short", "long", "reopen short short");
    }

    @Test
    void afterADiscard() throws IOException {
        failEachChange("long short", "discard", "short short short");
        failEachChange("long short", "discard", "discard long");
        failEachChange("long short", "discard", "reopen short short");
    }

    @Test
    void afterACloseAndAnOpening() throws IOException {
        failEachChange("", "reopen", "short short");
        failEachChange("long discard", "reopen", "long");
    }

    private void failEachChange(String before, String step, String after) throws IOException {
        for (boolean error : List.of(false, true)) {
            int change = 0;
            while (new Run(error).struck(before, step, change, after)) {
                change++;
            }
            assertTrue(change > 1, step);
        }
    }

    private final class Run {
        private final WatchedDisk disk = new WatchedDisk(Files.createTempDirectory(scratch, "run"));
        private final SyncedFiles synced = new SyncedFiles(disk);
        private final NavigableMap<Long, String> acknowledged = new TreeMap<>();
        private WriteAheadLog log;
        private int changesToFault = -1;
        private String fault = "";

        Run(boolean error) throws IOException {
            disk.watch(call -> {
                if (call.matches(CHANGES) && changesToFault-- == 0) {
                    fault = call;
                    if (error) {
                        throw new OutOfMemoryError("planted");
                    }
                    throw new IOException("planted");
                }
                synced.see(call);
            });
        }

        /** Returns false if the step makes fewer changes. */
        boolean struck(String before, String step, int change, String after) throws IOException {
            log = open();
            try {
                perform(before);
                changesToFault = change;
                try {
                    perform(step);
                } catch (IOException | OutOfMemoryError e) {
                    assertTrue(changesToFault < 0, e::toString);
                    if (step.equals("reopen") || log.end() > log.durablePosition()) { // a failed flush is final
                        closeAfterAFailure();
                        log = open();
                    }
                }
                changesToFault = -1;
                perform(after);
                NavigableMap<Long, String> found = new TreeMap<>();
                log.replay(log.start(), (end, record) -> found.put(end, Logs.text(record)));
                acknowledged.tailMap(log.start(), false).forEach((end, text) -> assertEquals(text, found.get(end)));
            } finally {
                log.close();
            }
            return !fault.isEmpty();
        }

        private void perform(String steps) throws IOException {
            for (String step : steps.split(" ", -1)) {
                switch (step) {
                    case "short" -> commitOne(SEGMENT * 3 / 4);
                    case "long" -> commitOne(3 * SEGMENT);
                    case "discard" -> log.discardBefore(log.end());
                    case "reopen" -> {
                        log.close();
                        log = open();
                    }
                    default -> assertEquals("", step);
                }
                synced.assertHoldAllOf(log, step + " after a fault at '" + fault + "'");
            }
        }

        private void commitOne(int bytes) throws IOException {
            String record = Character.toString('a' + acknowledged.size()).repeat(bytes);
            acknowledged.put(commit(log, record), record);
        }

        private WriteAheadLog open() throws IOException {
            return Logs.small().open(disk.directory);
        }

        private void closeAfterAFailure() {
            try {
                log.close();
            } catch (IOException expected) {
                // It reports the records that the failed flush has lost.
            }
        }
    }
}
