package io.latchwork.groupcommit;

import static io.latchwork.testing.Refusals.assertRefused;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Properties;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FileStorageTest {
    private static final byte[] RECORD = {1, 2, -3, 0};

    private Path file;

    @BeforeEach
    void nameTheFile(@TempDir Path folder) {
        file = folder.resolve("wal");
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 300}) // the last is more than look at the file
    void anEmptiedLogIsNoticedAfterAnAppendHasFilledTheGap(int syncs) throws IOException {
        LogFile log = LogFile.create(file);
        for (int sync = 0; sync < syncs; sync++) {
            log.append(RECORD);
            log.sync();
        }
        log.append(RECORD);
        Files.write(file, new byte[0]);
        log.append(RECORD);
        assertRefused(IOException.class, "wal: shortened or overwritten", log::close);
    }

    @Test
    void anOlderCopyOfTheSameLengthIsNoticed() throws IOException {
        try (LogFile log = LogFile.create(file, 64)) {
            log.append(RECORD);
            log.preallocate(100);
            byte[] backup = Files.readAllBytes(file);
            log.append(RECORD);
            log.sync();
            Files.write(file, backup);
            log.append(RECORD);
            assertRefused(IOException.class, "wal: shortened or overwritten", log::sync);
            assertRefused(IOException.class, "final", log::sync);
        }
    }

    @Test
    void aResumedLogWatchesWhatItFound() throws IOException {
        LogFile log = LogFile.resume(Files.write(file, RECORD), RECORD.length);
        log.sync();
        Files.write(file, new byte[RECORD.length]);
        assertRefused(IOException.class, "wal: shortened or overwritten", log::close);
    }

    @Test
    void aLinkThatIsPointedElsewhereIsNoticed() throws IOException {
        Path link = Files.createSymbolicLink(file.resolveSibling("link"), Files.createFile(file));
        LogFile log = LogFile.resume(link, 0);
        Files.delete(link);
        Files.createSymbolicLink(link, Files.createFile(file.resolveSibling("other")));
        assertRefused(IOException.class, "link: replaced", log::close);
    }

    @Test
    void aLogReopensAfterTheSystemPropertiesWereReplacedByACopy() throws IOException {
        Properties original = System.getProperties();
        LogFile log = LogFile.create(file);
        System.setProperties((Properties) original.clone());
        try {
            assertRefused(IOException.class, "already open", () -> LogFile.resume(file, 0));
            log.append(RECORD);
            log.close();
            LogFile.resume(file, RECORD.length).close();
        } finally {
            System.setProperties(original);
        }
        try (LogFile again = LogFile.resume(file, RECORD.length)) {
            assertEquals(RECORD.length, again.position());
        }
    }
}
