package io.latchwork.examples;

import io.latchwork.lwlock.LWLock;
import io.latchwork.waituntilfree.WaitUntilFree;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;

/** The manual's example: a table under a lock, which one of its readers reloads for all when it is out of date. */
public final class RefreshedCache {
    private final LWLock lock = new LWLock();
    private final WaitUntilFree refresh = WaitUntilFree.retrying();
    private final Map<String, String> table = new HashMap<>();
    private final Callable<Map<String, String>> source;
    private volatile long loadedVersion;

    public RefreshedCache(Callable<Map<String, String>> source) {
        this.source = source;
    }

    /** Looks a key up in a table that is no older than the version, which the source must have reached. */
    public @Nullable String get(String key, long version) throws ExecutionException {
        refresh.ensure(() -> loadedVersion >= version, () -> {
            replaceTable(source.call());
            loadedVersion = version; // last, since it tells the others that the work is done
        });
        lock.lockShared();
        try {
            return table.get(key);
        } finally {
            lock.unlockShared();
        }
    }

    private void replaceTable(Map<String, String> fresh) {
        lock.lockExclusive();
        try {
            table.clear();
            table.putAll(fresh);
        } finally {
            lock.unlockExclusive();
        }
    }
}
