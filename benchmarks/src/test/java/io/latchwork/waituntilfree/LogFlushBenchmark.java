package io.latchwork.waituntilfree;

import io.latchwork.bench.SimulatedDevice;
import io.latchwork.lwlock.LWLock;
import java.util.concurrent.ExecutionException;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/** PostgreSQL's log flush before and after 2012, on a 1 ms device. */
@State(Scope.Benchmark)
public class LogFlushBenchmark {
    private final SimulatedDevice device = new SimulatedDevice(1000);
    private final WaitUntilFree flush = WaitUntilFree.failStop();
    private final LWLock writeLock = new LWLock();
    private volatile long flushed;

    @Benchmark
    public void waitUntilFree() throws ExecutionException {
        long position = device.append();
        flush.ensure(() -> flushed >= position, () -> flushed = device.sync());
    }

    @Benchmark
    public void plainWriteLock() {
        long position = device.append();
        if (flushed < position) {
            writeLock.lockExclusive();
            if (flushed < position) {
                flushed = device.sync();
            }
            writeLock.unlockExclusive();
        }
    }
}
