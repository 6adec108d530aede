package io.latchwork.groupclog;

import io.latchwork.lwlock.LWLock;
import java.io.IOException;
import java.util.stream.Stream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** The shipped commit log, with all of its 128 buffers in use. */
@State(Scope.Benchmark)
public class StatusBenchmark {
    private static final int PAGE_BITS = 15;
    private static final int CACHED_BITS = PAGE_BITS + 7;
    private static final int BANKS = 8;

    @State(Scope.Thread)
    public static class Xids {
        private long state = System.identityHashCode(this);

        /** Returns one of the cached xids at random. */
        long next() {
            state = state * 6364136223846793005L + 1442695040888963407L;
            return state >>> (Long.SIZE - CACHED_BITS);
        }
    }

    private final LWLock[] bankLocks = Stream.generate(LWLock::new).limit(BANKS).toArray(LWLock[]::new);
    private CommitLog log;

    @Setup
    public void fill() throws IOException {
        log = CommitLog.builder().open(PageStore.inMemory());
        for (long xid = 0; xid < 1 << CACHED_BITS; xid++) {
            log.setStatus(xid, XidStatus.COMMITTED);
        }
    }

    @Benchmark
    public XidStatus cached(Xids xids) throws IOException {
        return log.status(xids.next());
    }

    /** The same read inside a shared hold of a lock for its bank, which is how PostgreSQL reads. */
    @Benchmark
    public XidStatus underSharedLock(Xids xids) throws IOException {
        long xid = xids.next();
        LWLock lock = bankLocks[(int) (xid >>> PAGE_BITS) % BANKS];
        lock.lockShared();
        XidStatus status = log.status(xid);
        lock.unlockShared();
        return status;
    }

    @Benchmark
    public void set(Xids xids) throws IOException {
        log.setStatus(xids.next() % (1 << PAGE_BITS), XidStatus.COMMITTED);
    }
}
