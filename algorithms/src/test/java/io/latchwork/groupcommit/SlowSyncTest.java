package io.latchwork.groupcommit;

import static io.latchwork.testing.Refusals.assertRefused;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import io.latchwork.testing.SyncOnlyChannel;
import java.io.IOException;
import java.lang.reflect.Field;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A real file on a device whose speed the test sets. Only reflection can put such a device under the storage. */
class SlowSyncTest {
    @Test
    void aSlowSyncNoticesALossAlthoughABusyLogHadNoLookLeftWhenItBegan(@TempDir Path folder) throws Exception {
        Path file = Files.createFile(folder.resolve("wal"));
        try (FileStorage storage = FileStorage.open(file, 0)) {
            Object guard = field(storage, "guard").get(storage);
            Field channel = field(guard, "channel");
            Device device = new Device((AsynchronousFileChannel) channel.get(guard));
            channel.set(guard, device);
            for (int sync = 0; sync < 300; sync++) {
                syncAndLook(storage);
            }
            Files.delete(file);
            device.millisPerSync = 20; // twice the time within which a loss is to be noticed
            assertRefused(IOException.class, "wal: removed", () -> syncAndLook(storage));
        }
    }

    private static void syncAndLook(FileStorage storage) throws IOException {
        storage.sync();
        storage.requireInPlace(/* lastChance= */ false);
    }

    private static Field field(Object owner, String name) throws NoSuchFieldException {
        Field field = owner.getClass().getDeclaredField(name);
        field.setAccessible(true);
        return field;
    }

    private static final class Device extends SyncOnlyChannel {
        long millisPerSync;

        Device(AsynchronousFileChannel real) {
            super(real);
        }

        @Override
        public void force(boolean timestampsToo) {
            if (millisPerSync > 0) {
                assertDoesNotThrow(() -> Thread.sleep(millisPerSync));
            }
        }
    }
}
