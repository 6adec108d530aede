package io.latchwork.fastpath;

import io.latchwork.DeadlockException;
import io.latchwork.LockMode;
import io.latchwork.lockmanager.Backend;
import io.latchwork.lockmanager.LockManager;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** What the fast path costs a strong lock, on one row after another, beside 1,000 backends with weak locks on other keys. */
@State(Scope.Benchmark)
public class StrongLockBenchmark {
    private static final int BACKENDS = 1000;
    private static final int ROWS = 1 << 16;

    public enum Crowd {
        SAME_4_KEYS("that hold the same 4 keys"),
        OWN_32_KEYS("that hold 32 keys of their own"),
        CLOSED("that have closed");

        final String description;

        Crowd(String description) {
            this.description = description;
        }
    }

    @Param
    public Crowd crowd;

    @Param({"64", "0"})
    public int slots;

    private final Long[] rows = new Long[ROWS];
    private Backend<Long> own;
    private int next;

    @Setup
    public void setUp() throws DeadlockException, InterruptedException {
        LockManager<Long> manager =
                LockManager.<Long>builder().fastPathSlots(slots).build();
        own = manager.connect("strong");
        Random random = new Random(1);
        List<Backend<Long>> others = new ArrayList<>();
        for (int i = 0; i < BACKENDS; i++) {
            Backend<Long> other = manager.connect("weak");
            for (long key = 0; key < (crowd == Crowd.SAME_4_KEYS ? 4 : 32); key++) {
                other.lock(crowd == Crowd.SAME_4_KEYS ? key : random.nextLong(), LockMode.ACCESS_SHARE);
            }
            others.add(other);
        }
        if (crowd == Crowd.CLOSED) {
            others.forEach(Backend::close);
        }
        for (int row = 0; row < ROWS; row++) {
            rows[row] = random.nextLong();
        }
    }

    @Benchmark
    public void lockAndRelease() throws DeadlockException, InterruptedException {
        Long row = rows[next++ & (ROWS - 1)];
        own.lock(row, LockMode.ACCESS_EXCLUSIVE);
        own.unlock(row, LockMode.ACCESS_EXCLUSIVE);
    }
}
