package io.latchwork.testing;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** What some work makes durable, in a test that runs {@link OnWatchedFiles}. */
public final class Syncs {
    private Syncs() {}

    /** Returns the real path of each file and directory that the work syncs, in order and relative to a folder. */
    public static List<String> during(Background.Action work, Path realFolder) throws Exception {
        List<String> synced = new ArrayList<>();
        try (FileCalls calls = FileCalls.under(realFolder.getRoot())) {
            calls.watch(call -> {
                if (call.isSync()) {
                    synced.add(realFolder.relativize(call.file().toRealPath()).toString());
                }
            });
            work.run();
        }
        return synced;
    }
}
