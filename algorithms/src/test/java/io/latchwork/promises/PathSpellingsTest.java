package io.latchwork.promises;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.groupclog.CommitLog;
import io.latchwork.groupclog.XidStatus;
import io.latchwork.groupcommit.LogFile;
import io.latchwork.testing.OnWatchedFiles;
import io.latchwork.testing.Syncs;
import io.latchwork.transactions.DurableTransactions;
import io.latchwork.wal.WriteAheadLog;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/**
 * The user has just made an empty file or directory, {@code disk/data/it}, so its name is not durable. However the path to it
 * is written, the library must sync the same real files, and the directory that holds that name among them.
 */
@ExtendWith(OnWatchedFiles.class)
@DisabledOnOs(OS.WINDOWS)
class PathSpellingsTest {
    private interface Use {
        void of(Path path) throws Exception;
    }

    private static final String PLAIN = "disk/data/it";
    private static final List<String> OTHER_SPELLINGS =
            List.of("links/toIt", "links/toTheLink", "links/toData/it", "links/toData/../data/it", "disk/./data/it");

    @Test
    void aLogFile(@TempDir Path folder) throws Exception {
        compareSpellings(folder, Files::createFile, List.of(), path -> {
            try (LogFile log = LogFile.resume(path, 0)) {
                log.append(new byte[1]);
                log.sync();
            }
        });
    }

    @Test
    void aWriteAheadLog(@TempDir Path folder) throws Exception {
        compareForADirectory(folder, path -> {
            try (WriteAheadLog log = WriteAheadLog.builder().segmentBytes(4096).open(path)) {
                log.awaitDurable(log.append(new byte[1]));
            }
        });
    }

    @Test
    void aCommitLog(@TempDir Path folder) throws Exception {
        compareForADirectory(folder, path -> {
            try (CommitLog log = CommitLog.open(path)) {
                log.setStatus(1, XidStatus.COMMITTED);
                log.checkpoint();
            }
        });
    }

    @Test
    void durableTransactions(@TempDir Path folder) throws Exception {
        compareForADirectory(folder, path -> {
            try (DurableTransactions<String> durable = DurableTransactions.open(path, 0, (xid, record) -> {})) {
                durable.connect("client").begin().commitDurably(new byte[1]);
            }
        });
    }

    private static void compareForADirectory(Path folder, Use work) throws Exception {
        compareSpellings(folder, Files::createDirectory, List.of(PLAIN + "/.", "links/toIt/../it"), work);
    }

    private static void compareSpellings(Path folder, Use maker, List<String> more, Use work) throws Exception {
        Set<String> expected = synced(folder, maker, PLAIN, false, work);
        assertTrue(expected.containsAll(List.of("disk/data", PLAIN)), "it syncs only " + expected);
        List<String> spellings = new ArrayList<>(OTHER_SPELLINGS);
        spellings.addAll(more);
        for (String spelling : spellings) {
            assertEquals(expected, synced(folder, maker, spelling, false, work), spelling);
        }
        assertEquals(expected, synced(folder, maker, PLAIN, true, work), "a relative path");
    }

    private static Set<String> synced(Path folder, Use maker, String spelling, boolean relative, Use work)
            throws Exception {
        Path root = Files.createTempDirectory(folder, "root").toRealPath();
        Path data = Files.createDirectories(root.resolve("disk/data"));
        maker.of(root.resolve(PLAIN));
        Path links = Files.createDirectory(root.resolve("links"));
        Files.createSymbolicLink(links.resolve("toData"), data);
        Files.createSymbolicLink(links.resolve("toIt"), Path.of("..", PLAIN));
        Files.createSymbolicLink(links.resolve("toTheLink"), Path.of("toIt"));
        Path path = (relative ? Path.of("").toRealPath().relativize(root) : root).resolve(spelling);
        return new TreeSet<>(Syncs.during(() -> work.of(path), root));
    }
}
