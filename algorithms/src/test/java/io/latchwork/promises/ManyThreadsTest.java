package io.latchwork.promises;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.latchwork.DeadlockException;
import io.latchwork.LockMode;
import io.latchwork.groupcommit.GroupCommit;
import io.latchwork.lazyvxid.Vxid;
import io.latchwork.lockmanager.Backend;
import io.latchwork.lockmanager.LockManager;
import io.latchwork.lwlock.LWLock;
import io.latchwork.readmostly.ReadMostlyLock;
import io.latchwork.testing.Background;
import io.latchwork.testing.VirtualThreads;
import io.latchwork.waituntilfree.WaitUntilFree;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The classes as users get them, with real parking, on platform threads and, from Java 21, virtual ones. */
class ManyThreadsTest {
    private static final int CALLS = 40_000;

    enum Threads {
        PLATFORM(50),
        VIRTUAL(10_000);

        final int count;

        Threads(int count) {
            this.count = count;
        }

        void share(Background.Numbered call) throws Exception {
            Background.together(factory(), count, thread -> {
                for (int number = thread; number < CALLS; number += count) {
                    call.run(number);
                }
            });
        }

        private ThreadFactory factory() throws ReflectiveOperationException {
            if (this == PLATFORM) {
                return Thread::new;
            }
            assumeTrue(Runtime.version().feature() >= 21, "virtual threads need Java 21");
            return VirtualThreads.factory();
        }
    }

    private final AtomicLong appended = new AtomicLong();
    private volatile long flushed;
    private long left;
    private long right;
    private volatile Vxid latest;

    @ParameterizedTest
    @EnumSource
    void lwlock(Threads threads) throws Exception {
        for (LWLock.Policy policy : LWLock.Policy.values()) {
            LWLock lock = new LWLock(policy);
            threads.share(number -> useLock(lock, new SplittableRandom(number)));
            assertEquals(appended.get(), left);
            assertTrue(lock.toString().endsWith("[free]"), lock.toString());
        }
    }

    @ParameterizedTest
    @EnumSource
    void readMostlyLock(Threads threads) throws Exception {
        ReadMostlyLock lock = new ReadMostlyLock();
        threads.share(number -> useLock(lock, new SplittableRandom(number)));
        assertEquals(appended.get(), left);
        assertTrue(lock.tryLockExclusive(), lock.toString());
    }

    /** Far more threads than there are slots hold the lock at once. */
    @ParameterizedTest
    @EnumSource
    void readMostlyLockHeldByAll(Threads threads) throws Exception {
        ReadMostlyLock lock = new ReadMostlyLock();
        CountDownLatch allHold = new CountDownLatch(threads.count);
        Background<?> writer = Background.run(() -> {
            allHold.await();
            lock.lockExclusive();
            assertEquals(threads.count, appended.get());
        });
        Background.together(threads.factory(), threads.count, thread -> {
            long ticket = lock.lockShared();
            allHold.countDown();
            allHold.await();
            appended.incrementAndGet();
            lock.unlockShared(ticket);
        });
        writer.result();
    }

    @ParameterizedTest
    @EnumSource
    void waitUntilFree(Threads threads) throws Exception {
        WaitUntilFree flush = WaitUntilFree.failStop();
        threads.share(number -> {
            long position = appended.incrementAndGet();
            flush.ensure(() -> flushed >= position, this::sync);
            assertTrue(flushed >= position);
        });
        assertEquals(CALLS, flushed);
    }

    @ParameterizedTest
    @EnumSource
    void groupCommit(Threads threads) throws Exception {
        GroupCommit commit = GroupCommit.builder(upTo -> sync()).build();
        threads.share(number -> {
            long position = appended.incrementAndGet();
            commit.awaitDurable(position);
            assertTrue(flushed >= position);
        });
        assertEquals(CALLS, commit.statistics().commits());
        assertEquals(left, commit.statistics().flushes());
    }

    /** Backends come and go, deadlock, time out and wait for each other, while the sum of four accounts stays zero. */
    @ParameterizedTest
    @EnumSource
    void lockManager(Threads threads) throws Exception {
        int backends = 6;
        LockManager<Integer> locks = LockManager.<Integer>builder()
                .maxBackends(backends)
                .fastPathSlots(2)
                .deadlockTimeout(Duration.ofNanos(100_000))
                .build();
        Semaphore places = new Semaphore(backends);
        long[] accounts = new long[4];
        threads.share(number -> {
            places.acquire();
            try (Backend<Integer> backend = locks.connect("b" + number)) {
                useBackend(backend, accounts, new SplittableRandom(number));
            } catch (DeadlockException e) {
                assertEquals("b" + number, e.cycle().get(0).waiter());
            } finally {
                places.release();
            }
        });
        assertTrue(appended.get() > 0);
        assertEquals(0, Arrays.stream(accounts).sum());
        assertEquals(List.of(), locks.status());
        assertEquals(List.of(), locks.vxidStatus());
    }

    private void useBackend(Backend<Integer> backend, long[] accounts, SplittableRandom random) throws Exception {
        Vxid earlier = latest;
        latest = backend.begin();
        int from = random.nextInt(accounts.length);
        int to = random.nextInt(accounts.length);
        if (random.nextInt(4) != 0) {
            for (int i = 0; i < accounts.length; i++) {
                backend.lock((from + i) % accounts.length, LockMode.ACCESS_SHARE);
            }
            assertEquals(0, Arrays.stream(accounts).sum());
            if (to == 0 && earlier != null) {
                backend.awaitEnd(earlier);
                assertTrue(earlier.hasEnded());
            }
            return;
        }
        backend.lock(from, LockMode.ACCESS_EXCLUSIVE);
        if (backend.tryLock(to, LockMode.ACCESS_EXCLUSIVE, Duration.ofNanos(random.nextInt(300_000)))) {
            accounts[from]--;
            sometimesSleep(random);
            accounts[to]++;
            appended.incrementAndGet();
        }
    }

    private long sync() {
        long covered = appended.get();
        left++;
        LockSupport.parkNanos(20_000);
        flushed = covered;
        return covered;
    }

    private void useLock(LWLock lock, SplittableRandom random) throws InterruptedException {
        Duration briefly = Duration.ofNanos(random.nextInt(200_000));
        int kind = random.nextInt(6);
        if (kind == 0) {
            lock.lockShared();
        } else if (kind == 1) {
            if (!lock.tryLockShared(briefly)) {
                return;
            }
        } else {
            if (kind < 4) {
                lock.lockExclusive();
            } else if (kind == 4 ? !lock.tryLockExclusive(briefly) : !lock.lockExclusiveOrWait()) {
                return;
            }
            appended.incrementAndGet();
            left++;
            sometimesSleep(random);
            right++;
            if (kind != 2) {
                lock.unlockExclusive();
                return;
            }
            lock.downgrade();
        }
        long seen = left;
        sometimesSleep(random);
        long seenLater = right;
        lock.unlockShared();
        assertEquals(seen, seenLater);
    }

    private void useLock(ReadMostlyLock lock, SplittableRandom random) throws InterruptedException {
        Duration briefly = Duration.ofNanos(random.nextInt(200_000));
        int kind = random.nextInt(20);
        if (kind >= 2) {
            long ticket = kind == 2 ? lock.tryLockShared(briefly) : lock.lockShared();
            if (ticket != 0) {
                long seen = left;
                sometimesSleep(random);
                long seenLater = right;
                lock.unlockShared(ticket);
                assertEquals(seen, seenLater);
            }
            return;
        }
        if (kind == 0) {
            lock.lockExclusive();
        } else if (!lock.tryLockExclusive(briefly)) {
            return;
        }
        appended.incrementAndGet();
        left++;
        sometimesSleep(random);
        right++;
        lock.unlockExclusive();
    }

    private static void sometimesSleep(SplittableRandom random) {
        if (random.nextInt(16) == 0) {
            LockSupport.parkNanos(1000);
        }
    }
}
