package io.latchwork.groupclog;

import java.util.NavigableMap;
import java.util.TreeMap;

final class MemoryStore implements PageStore {
    private final NavigableMap<Long, byte[]> pages = new TreeMap<>();
    private long horizon;

    @Override
    public synchronized void read(long page, byte[] bytes) {
        byte[] stored = pages.get(page);
        if (stored != null) {
            System.arraycopy(stored, 0, bytes, 0, bytes.length);
        }
    }

    @Override
    public synchronized void write(long page, byte[] bytes) {
        pages.put(page, bytes.clone());
    }

    @Override
    public void sync() {}

    @Override
    public synchronized long lastPage() {
        return pages.isEmpty() ? -1 : pages.lastKey();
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
        pages.headMap(page).clear();
    }

    @Override
    public void close() {}
}
