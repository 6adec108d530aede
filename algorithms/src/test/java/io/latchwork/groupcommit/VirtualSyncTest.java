package io.latchwork.groupcommit;

import static org.junit.jupiter.api.Assertions.assertThrows;

import io.latchwork.testing.Background;
import io.latchwork.testing.VirtualThreads;
import java.io.SyncFailedException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.JRE;
import org.junit.jupiter.api.io.TempDir;

/** A virtual thread syncs in a way of its own, which the simulated disk never sees. */
@EnabledForJreRange(min = JRE.JAVA_21)
class VirtualSyncTest {
    @Test
    void aSyncReachesTheDescriptorAndSoFailsOnceThatIsClosed(@TempDir Path folder) throws Exception {
        FileStorage file = FileStorage.open(Files.createFile(folder.resolve("log")), 0);
        file.close();
        Background.together(VirtualThreads.factory(), 1, number -> assertThrows(SyncFailedException.class, file::sync));
    }
}
