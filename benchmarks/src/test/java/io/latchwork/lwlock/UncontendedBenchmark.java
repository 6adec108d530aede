package io.latchwork.lwlock;

import java.util.concurrent.locks.StampedLock;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/** One thread locks, touches one field and unlocks. */
@State(Scope.Thread)
public class UncontendedBenchmark {
    private final LWLock lwlock = new LWLock();
    private final StampedLock stamped = new StampedLock();
    private long value;

    @Benchmark
    public long lwlockShared() {
        lwlock.lockShared();
        long seen = value;
        lwlock.unlockShared();
        return seen;
    }

    @Benchmark
    public long stampedShared() {
        long stamp = stamped.readLock();
        long seen = value;
        stamped.unlockRead(stamp);
        return seen;
    }

    @Benchmark
    public void lwlockExclusive() {
        lwlock.lockExclusive();
        value++;
        lwlock.unlockExclusive();
    }

    @Benchmark
    public void stampedExclusive() {
        long stamp = stamped.writeLock();
        value++;
        stamped.unlockWrite(stamp);
    }
}
