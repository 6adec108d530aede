package io.latchwork.transactions;

import io.latchwork.groupclog.PageStore;
import java.io.IOException;

/** The pages of a commit log, with a step of the test's own before each call that reads or changes them. */
final class HookedPages implements PageStore {
    enum Call {
        READ,
        WRITE,
        SYNC,
        SAVE_HORIZON,
        CLOSE
    }

    interface Hook {
        void before(Call call) throws IOException;
    }

    volatile Hook hook = call -> {};
    private PageStore pages = PageStore.inMemory();

    /** Puts these pages beneath the commit log of a directory. Otherwise they are in memory. */
    DurableTransactions.Builder<String> beneath(DurableTransactions.Builder<String> builder) {
        builder.statusOpener = (cache, path) -> {
            pages = PageStore.inDirectory(path);
            return cache.open(this);
        };
        return builder;
    }

    /** Makes every call of one kind fail from now on, and returns what they throw. */
    IOException failAt(Call failing) {
        IOException failure = new IOException("worn out");
        hook = call -> {
            if (call == failing) {
                throw failure;
            }
        };
        return failure;
    }

    void recover() {
        hook = call -> {};
    }

    @Override
    public void read(long page, byte[] bytes) throws IOException {
        hook.before(Call.READ);
        pages.read(page, bytes);
    }

    @Override
    public void write(long page, byte[] bytes) throws IOException {
        hook.before(Call.WRITE);
        pages.write(page, bytes);
    }

    @Override
    public void sync() throws IOException {
        hook.before(Call.SYNC);
        pages.sync();
    }

    @Override
    public long lastPage() throws IOException {
        return pages.lastPage();
    }

    @Override
    public long horizon() throws IOException {
        return pages.horizon();
    }

    @Override
    public void saveHorizon(long xid) throws IOException {
        hook.before(Call.SAVE_HORIZON);
        pages.saveHorizon(xid);
    }

    @Override
    public void discardBefore(long page) throws IOException {
        pages.discardBefore(page);
    }

    @Override
    public void close() throws IOException {
        hook.before(Call.CLOSE);
        pages.close();
    }
}
