import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;

/** The scenarios of the files beside this one, which release 0.1.0 saved. Any edit here changes their checksums. */
public class Saved {
    static void inParallel(Runnable... tasks) throws InterruptedException {
        Thread[] threads = new Thread[tasks.length];
        for (int i = 0; i < tasks.length; i++) {
            threads[i] = new Thread(tasks[i]);
            threads[i].start();
        }
        for (Thread thread : threads) {
            thread.join();
        }
    }

    public static class Race implements Callable<String> {
        final AtomicBoolean sent = new AtomicBoolean();
        String letter;

        public String call() throws Exception {
            new Thread(() -> {
                letter = "hello";
                sent.setOpaque(true);
            }).start();
            return sent.getAcquire() ? letter : "nothing yet";
        }
    }

    public static class RaceInAMap implements Callable<String> {
        final Map<String, String> map = new HashMap<>();

        public String call() throws Exception {
            inParallel(() -> map.put("a", "b"), () -> map.get("a"));
            return "";
        }
    }

    public static class StaleReads implements Callable<String> {
        final AtomicInteger x = new AtomicInteger();
        final AtomicInteger y = new AtomicInteger();
        int seenX;
        int seenY;

        public String call() throws Exception {
            inParallel(() -> { x.setRelease(1); seenY = y.getAcquire(); }, () -> { y.setRelease(1); seenX = x.getAcquire(); });
            assert seenX + seenY > 0 : "neither saw the other";
            return "";
        }
    }

    public static class AllowedRace implements Callable<String> {
        int count;

        public String call() throws Exception {
            inParallel(() -> count++, () -> count++);
            assert count == 2 : "an increment was lost";
            return "";
        }
    }

    /** It can fail in two ways, and only the second needs no preemption. */
    public static class Bounded implements Callable<String> {
        final AtomicInteger count = new AtomicInteger();
        volatile int last;
        final int threads;

        public Bounded(String... threads) {
            this.threads = Integer.parseInt(threads[0]);
        }

        public String call() throws Exception {
            Runnable[] tasks = new Runnable[threads];
            for (int i = 0; i < threads; i++) {
                int self = i;
                tasks[i] = () -> { count.set(count.get() + 1); last = self; };
            }
            inParallel(tasks);
            assert count.get() == threads : "an increment was lost";
            assert last != 0 : "the first thread came last";
            return "";
        }
    }

    public static class LockOrder implements Callable<String> {
        final ReentrantLock lock = new ReentrantLock();

        public String call() throws Exception {
            inParallel(
                    () -> { lock.lock(); synchronized (this) { lock.unlock(); } },
                    () -> { synchronized (this) { lock.lock(); lock.unlock(); } });
            return "";
        }
    }

    public static class LostSignal implements Callable<String> {
        final ReentrantLock lock = new ReentrantLock(true);
        final Condition changed = lock.newCondition();

        public String call() throws Exception {
            inParallel(
                    () -> { lock.lock(); changed.awaitUninterruptibly(); lock.unlock(); },
                    () -> { lock.lock(); changed.signal(); lock.unlock(); });
            return "";
        }
    }

    public static class LostWakeUp implements Callable<String> {
        volatile Thread waiter;
        volatile boolean open;

        public String call() throws Exception {
            inParallel(
                    () -> { if (!open) { waiter = Thread.currentThread(); LockSupport.park(); } },
                    () -> { open = true; LockSupport.unpark(waiter); });
            return "";
        }
    }

    public static class SpuriousWakeUp implements Callable<String> {
        volatile boolean open;

        public String call() {
            Thread main = Thread.currentThread();
            new Thread(() -> { open = true; LockSupport.unpark(main); }).start();
            LockSupport.park();
            assert open : "woken too soon";
            return "";
        }
    }

    public static class Timeout implements Callable<String> {
        final BlockingQueue<String> queue = new ArrayBlockingQueue<>(1);
        final Semaphore ready = new Semaphore(0);

        public String call() throws Exception {
            new Thread(() -> { ready.release(); queue.add("late"); }).start();
            ready.acquire();
            assert queue.poll(1, TimeUnit.SECONDS) != null : "timed out";
            return "";
        }
    }

    public static class ClockJump implements Callable<String> {
        public String call() {
            long start = System.nanoTime();
            assert System.nanoTime() - start < 1_000_000_000 : "held up for a second";
            return "";
        }
    }

    public static class Spin implements Callable<String> {
        volatile boolean first;
        volatile boolean second;

        public String call() throws Exception {
            inParallel(
                    () -> { first = true; while (second) { Thread.onSpinWait(); } first = false; },
                    () -> { second = true; while (first) { Thread.onSpinWait(); } second = false; });
            return "";
        }
    }
}
