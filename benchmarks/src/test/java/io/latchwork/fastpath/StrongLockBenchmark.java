package io.latchwork.fastpath;

import io.latchwork.DeadlockException;
import io.latchwork.LockMode;
import io.latchwork.lockmanager.Backend;
import io.latchwork.lockmanager.LockManager;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** What the fast path costs: a strong lock visits every backend. Each holds weak locks on four other keys. */
@State(Scope.Benchmark)
public class StrongLockBenchmark {
    @Param({"10", "100", "1000"})
    public int backends;

    @Param({"64", "0"})
    public int slots;

    private Backend<String> own;

    @Setup
    public void setUp() throws DeadlockException, InterruptedException {
        LockManager<String> manager =
                LockManager.<String>builder().fastPathSlots(slots).build();
        own = manager.connect("strong");
        for (int i = 1; i < backends; i++) {
            Backend<String> other = manager.connect("weak");
            for (int table = 0; table < 4; table++) {
                other.lock("t" + table, LockMode.ACCESS_SHARE);
            }
        }
    }

    @Benchmark
    public void lockAndRelease() throws DeadlockException, InterruptedException {
        own.lock("orders", LockMode.ACCESS_EXCLUSIVE);
        own.unlock("orders", LockMode.ACCESS_EXCLUSIVE);
    }
}
