package io.latchwork.checker.realjvm;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;

/**
 * Writes the source of random {@link Program}s. Each keeps to one or two topics, so that its steps meet.
 *
 * <p>Locks are nested only in the order of {@link Topic}. So every hang goes back to a wait that can be ended from
 * outside, and no thread of a real run is left behind.
 */
final class Generator {
    /** What a step is about. */
    enum Topic {
        MONITOR,
        LOCK,
        READ_WRITE_LOCK,
        THREAD_MONITOR,
        SEMAPHORE,
        LATCH,
        QUEUE,
        PARK,
        INTERRUPT,
        JOIN
    }

    private final Random random;
    private final boolean onlyStandIns;
    private List<Topic> topics = List.of();
    private int threads;
    private int self;
    private int stepsLeft;
    private int unguardedWaits;

    private Generator(long seed, boolean onlyStandIns) {
        this.random = new Random(seed);
        this.onlyStandIns = onlyStandIns;
    }

    static Generator ofEverything(long seed) {
        return new Generator(seed, false);
    }

    /**
     * Its programs use a lock, a semaphore or a latch in ways that a stand-in covers. They have three steps at most,
     * so that a search of the JDK's own code can finish.
     */
    static Generator ofStandIns(long seed) {
        return new Generator(seed, true);
    }

    Source next() {
        Topic first = onlyStandIns ? pick(Topic.LOCK, Topic.LOCK, Topic.SEMAPHORE, Topic.LATCH) : pick(Topic.values());
        Topic second = onlyStandIns
                ? pick(first, Topic.PARK, Topic.INTERRUPT)
                : pick(first, Topic.PARK, Topic.INTERRUPT, pick(Topic.values()));
        topics = List.of(first, first, second);
        threads = onlyStandIns ? 2 : pick(2, 3);
        int mostUnguardedWaits = 0;
        StringBuilder cases = new StringBuilder();
        for (self = 0; self < threads; self++) {
            cases.append("case ").append(self).append(" -> {\n");
            unguardedWaits = 0;
            stepsLeft = 1 + random.nextInt(onlyStandIns ? 2 - self : 5 - threads);
            while (stepsLeft > 0) {
                cases.append("    ").append(step(topics)).append('\n');
            }
            cases.append("}\n");
            mostUnguardedWaits = Math.max(mostUnguardedWaits, unguardedWaits);
        }
        String members = topics.stream().distinct().map(this::fields).collect(Collectors.joining())
                + "protected void wakeEverybody() { "
                + topics.stream().distinct().map(Generator::wakeUp).collect(Collectors.joining()) + " }\n"
                + "protected void run(int self, Log log) { switch (self) {\n" + cases + "} }\n";
        return new Source(members, threads, mostUnguardedWaits);
    }

    /** The plain counters show who got a lock first, and are a data race unless the lock orders memory. */
    private String fields(Topic topic) {
        boolean fair = !onlyStandIns && random.nextBoolean();
        return switch (topic) {
            case MONITOR -> "final Object monitor = new Object(); int entries;\n";
            case LOCK ->
                "final ReentrantLock lock = new ReentrantLock(" + fair + "); int holders;\n"
                        + "final Condition condition = lock.newCondition();\n";
            case READ_WRITE_LOCK ->
                "final ReadWriteLock both = new ReentrantReadWriteLock(" + fair + "); int writers;\n";
            case SEMAPHORE -> "final Semaphore semaphore = new Semaphore(" + pick(0, 1) + ", " + fair + ");\n";
            case LATCH -> "final CountDownLatch latch = new CountDownLatch(" + pick(1, 1, 2) + ");\n";
            case QUEUE ->
                "final BlockingQueue<Integer> queue = new "
                        + pick(
                                "ArrayBlockingQueue<>(1, " + fair + ")",
                                "LinkedBlockingQueue<>(1)",
                                "LinkedBlockingDeque<>(1)",
                                "PriorityBlockingQueue<>()",
                                "SynchronousQueue<>(" + fair + ")",
                                "LinkedTransferQueue<>()")
                        + ";\n";
            case THREAD_MONITOR, PARK, INTERRUPT, JOIN -> "";
        };
    }

    private static String wakeUp(Topic topic) {
        return switch (topic) {
            case LOCK -> "if (lock.tryLock()) { condition.signalAll(); lock.unlock(); }";
            case SEMAPHORE -> "semaphore.release(2);";
            default -> "";
        };
    }

    private String step(List<Topic> allowed) {
        stepsLeft--;
        Topic topic = allowed.get(random.nextInt(allowed.size()));
        String code = switch (topic) {
            case MONITOR -> inMonitor(topic, "monitor", "entries++");
            case THREAD_MONITOR -> random.nextInt(4) == 0 ? join() : inMonitor(topic, "threads[0]", "\"in\"");
            case LOCK -> random.nextInt(10) == 0 ? logged("lock.isLocked()") : locked(topic, "lock", "holders++");
            case READ_WRITE_LOCK ->
                random.nextBoolean()
                        ? locked(topic, "both.readLock()", "writers")
                        : locked(topic, "both.writeLock()", "writers++");
            case SEMAPHORE -> semaphore();
            case LATCH -> latch();
            case QUEUE -> queue();
            case PARK -> park();
            case INTERRUPT -> interrupt();
            case JOIN -> join();
        };
        return "try { " + code + " } catch (Exception e) { log.add(e.getClass().getSimpleName()); }";
    }

    private String inMonitor(Topic topic, String monitor, String entry) {
        String body = switch (random.nextInt(topic == Topic.THREAD_MONITOR ? 8 : 7)) {
            case 0, 1 -> done("while (!flag) " + monitor + ".wait()");
            case 2 -> unguarded(done(monitor + pick(".wait()", ".wait(1)")));
            case 3, 4 -> done("flag = true; " + monitor + pick(".notify()", ".notify()", ".notifyAll()"));
            case 7 -> done("flag = true; threads[0].join()");
            default -> nested(topic);
        };
        return "synchronized (" + monitor + ") { " + logged(entry) + " " + body + " }";
    }

    private String locked(Topic topic, String lock, String entry) {
        String body = topic == Topic.LOCK && random.nextBoolean() ? condition() : nested(topic);
        String held = "try { " + logged(entry) + " " + body + " } finally { " + lock + ".unlock(); }";
        String timed = lock + ".tryLock(" + timeout() + ")";
        return switch (random.nextInt(8)) {
            case 0 -> lock + ".lockInterruptibly(); " + held;
            case 1 -> "if (" + lock + ".tryLock()) " + held + " else " + logged("false");
            case 2 -> "if (" + timed + ") " + held + " else " + logged("false");
            case 3 ->
                "boolean got = " + timed + "; if (got || " + lock + ".tryLock()) { " + held + " } " + logged("got");
            default -> lock + ".lock(); " + held;
        };
    }

    private String nested(Topic outer) {
        List<Topic> inner = new ArrayList<>(topics);
        inner.removeIf(topic -> topic.compareTo(outer) <= 0);
        return inner.isEmpty() || random.nextBoolean() ? "" : step(inner);
    }

    /** The stand-in of a condition wakes for no reason, as the contract allows. The JDK's code never does. */
    private String condition() {
        return switch (random.nextInt(onlyStandIns ? 5 : 6)) {
            case 0, 1 -> done("while (!flag) condition." + pick("await()", "await()", "awaitUninterruptibly()"));
            case 2, 3 -> done("flag = true; condition." + pick("signal()", "signalAll()"));
            case 4 -> "while (!flag && condition.await(" + timeout() + ")) {} " + logged("flag");
            default ->
                pick(
                        done("condition.await()"),
                        logged("condition.await(" + timeout() + ")"),
                        logged("condition.awaitNanos(200_000) > 0"));
        };
    }

    private String semaphore() {
        int permits = onlyStandIns ? 1 : pick(1, 2);
        return switch (random.nextInt(10)) {
            case 0, 1, 2, 3 -> done("semaphore." + pick("acquire(", "acquireUninterruptibly(") + permits + ")");
            case 4 -> logged("semaphore.tryAcquire(" + permits + pick("", ", " + timeout(), ", " + timeout()) + ")");
            case 5 -> logged("semaphore." + pick("availablePermits()", "drainPermits()"));
            default -> done("semaphore.release(" + pick(1, 1, 2) + ")");
        };
    }

    private String latch() {
        return pick(
                done("latch.countDown()"),
                done("latch.countDown()"),
                done("latch.await()"),
                done("latch.await()"),
                logged("latch.await(" + timeout() + ")"),
                logged("latch.getCount()"));
    }

    private String queue() {
        String andTimeout = pick("", ", " + timeout());
        return pick(
                done("queue.put(" + self + ")"),
                logged("queue.take()"),
                logged("queue.offer(" + self + andTimeout + ")"),
                logged("String.valueOf(queue.poll(" + pick("", timeout()) + "))"));
    }

    private String park() {
        return switch (random.nextInt(8)) {
            case 0, 1 -> done("while (!flag && !Thread.interrupted()) LockSupport.park()");
            case 2 -> unguarded(done("LockSupport.park()"));
            case 3 ->
                done("LockSupport."
                        + pick("parkNanos(200_000)", "parkNanos(0)", "parkUntil(System.currentTimeMillis() - 1)"));
            case 4 -> done("LockSupport.unpark(threads[" + self + "])");
            default -> done(pick("", "flag = true; ") + "LockSupport.unpark(" + other() + ")");
        };
    }

    private String interrupt() {
        return switch (random.nextInt(8)) {
            case 0 -> logged("Thread.interrupted()");
            case 1 -> logged(other() + ".isInterrupted()");
            case 2 -> done("Thread.sleep(" + pick(0, 1) + ")");
            case 3 -> done("Thread.currentThread().interrupt()");
            default -> done(other() + ".interrupt()");
        };
    }

    private String join() {
        String other = other();
        return pick(
                done(other + ".join()"),
                done(other + ".join()"),
                other + ".join(1); " + logged(other + ".isAlive()"),
                logged(other + ".isAlive()"),
                done(other + ".setDaemon(true)"));
    }

    private String other() {
        return "threads[" + (self + 1 + random.nextInt(threads - 1)) % threads + "]";
    }

    private String timeout() {
        return pick(0, 200) + ", MICROSECONDS";
    }

    private String unguarded(String wait) {
        unguardedWaits++;
        return wait;
    }

    private static String done(String statement) {
        return statement + "; " + logged("\"done\"");
    }

    private static String logged(String expression) {
        return "log.add(" + expression + ");";
    }

    @SafeVarargs
    private <T> T pick(T... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
