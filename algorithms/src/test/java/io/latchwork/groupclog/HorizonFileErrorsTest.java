package io.latchwork.groupclog;

import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.testing.Fault;
import io.latchwork.testing.Rewritten;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(Rewritten.class)
class HorizonFileErrorsTest {
    @Test
    void aReaderThatRunsOutOfMemoryKeepsNoWriterOut(@TempDir Path directory) throws Exception {
        Path path = Files.createFile(directory.resolve(HorizonFile.NAME));
        Fault.ONE_ALLOCATION.atEachPoint(victim -> {
            AtomicReference<HorizonFile> reader = new AtomicReference<>();
            if (victim.run(() -> reader.set(HorizonFile.open(path, true))) == null) {
                reader.get().close();
            }
            try (HorizonFile writer = HorizonFile.open(path, false)) {
                assertTrue(writer.wasEmpty());
            }
        });
    }
}
