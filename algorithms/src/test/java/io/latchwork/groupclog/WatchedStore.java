package io.latchwork.groupclog;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;

/** A store in memory that notes its calls, such as {@code write 3}, and lets a test fail or hold one of them. */
final class WatchedStore implements PageStore {
    /** The xids in one of its pages. */
    static final int PAGE = 4;

    interface Hook {
        void run() throws IOException;
    }

    private final PageStore pages = PageStore.inMemory();
    private final List<String> calls = new CopyOnWriteArrayList<>();
    private final Map<String, Hook> hooks = new ConcurrentHashMap<>();

    /** Opens a log on it, and forgets the calls so far. */
    CommitLog open(CommitLog.Builder builder) throws IOException {
        CommitLog log = builder.pageBytes(1).open(this);
        calls.clear();
        return log;
    }

    CommitLog open(int buffers) throws IOException {
        return open(CommitLog.builder().buffers(buffers));
    }

    /** Returns the status that has reached the store. */
    XidStatus stored(long xid) throws IOException {
        return CommitLog.builder().buffers(1).pageBytes(1).open(pages).status(xid);
    }

    /** Returns the calls since it was last asked. */
    List<String> newCalls() {
        List<String> seen = List.copyOf(calls);
        calls.clear();
        return seen;
    }

    void beforeNext(String call, Hook hook) {
        hooks.put(call, hook);
    }

    void failNext(String call) {
        beforeNext(call, () -> {
            throw new IOException("injected in " + call);
        });
    }

    /** Makes a call sleep until the semaphore is released. */
    Semaphore holdNext(String call) {
        Semaphore gate = new Semaphore(0);
        beforeNext(call, gate::acquireUninterruptibly);
        return gate;
    }

    private PageStore after(String call) throws IOException {
        calls.add(call);
        Hook hook = hooks.remove(call);
        if (hook != null) {
            hook.run();
        }
        return pages;
    }

    @Override
    public void read(long page, byte[] bytes) throws IOException {
        after("read " + page).read(page, bytes);
    }

    @Override
    public void write(long page, byte[] bytes) throws IOException {
        after("write " + page).write(page, bytes);
    }

    @Override
    public void sync() throws IOException {
        after("sync").sync();
    }

    @Override
    public long lastPage() throws IOException {
        return after("lastPage").lastPage();
    }

    @Override
    public long horizon() throws IOException {
        return after("horizon").horizon();
    }

    @Override
    public void saveHorizon(long xid) throws IOException {
        after("saveHorizon " + xid).saveHorizon(xid);
    }

    @Override
    public void discardBefore(long page) throws IOException {
        after("discardBefore " + page).discardBefore(page);
    }

    @Override
    public void close() throws IOException {
        after("close").close();
    }

    @Override
    public String toString() {
        return "watched";
    }
}
