package io.latchwork.groupclog;

import java.io.IOException;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;

/** A store on a device that forgets some of what was not synced. Each read and write first calls a hook. */
public final class CrashableStore implements PageStore {
    public interface Hook {
        /** Runs before a write of these bytes, or with null before a read. It may throw in their place. */
        void before(long page, byte[] written) throws IOException;
    }

    private final Hook hook;
    private final NavigableMap<Long, byte[]> cached = new TreeMap<>();
    private final NavigableMap<Long, byte[]> durable = new TreeMap<>();
    private long horizon;

    public CrashableStore(Hook hook) {
        this.hook = hook;
    }

    /** Returns what a power cut would leave now: of each page's last write, nothing, all or a part. */
    public synchronized CrashableStore afterPowerCut(Random random) {
        CrashableStore left = new CrashableStore(hook);
        left.horizon = horizon;
        cached.forEach((page, latest) -> {
            byte[] bytes = durable.getOrDefault(page, new byte[latest.length]).clone();
            int[] lengths = {0, latest.length, random.nextInt(latest.length)};
            System.arraycopy(latest, 0, bytes, 0, lengths[random.nextInt(lengths.length)]);
            left.cached.put(page, bytes);
        });
        left.sync();
        return left;
    }

    @Override
    public synchronized void read(long page, byte[] bytes) throws IOException {
        hook.before(page, null);
        System.arraycopy(cached.getOrDefault(page, bytes), 0, bytes, 0, bytes.length);
    }

    @Override
    public synchronized void write(long page, byte[] bytes) throws IOException {
        hook.before(page, bytes);
        cached.put(page, bytes.clone());
    }

    @Override
    public synchronized void sync() {
        durable.putAll(cached);
    }

    @Override
    public synchronized long lastPage() {
        return cached.isEmpty() ? -1 : cached.lastKey();
    }

    @Override
    public synchronized long horizon() {
        return horizon;
    }

    @Override
    public synchronized void saveHorizon(long xid) {
        horizon = xid;
    }

    @Override
    public synchronized void discardBefore(long page) {
        cached.headMap(page).clear();
        durable.headMap(page).clear();
    }

    @Override
    public void close() {}
}
