package io.latchwork.kit;

import io.latchwork.kit.Answer.Outcome;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Watches the threads of the checks that one JVM runs in turn. It goes by the processor time that they use, so that a
 * busy machine is not taken for a hang.
 */
final class ThreadWatch {
    private static final ThreadMXBean CLOCKS = ManagementFactory.getThreadMXBean();
    private static final long BETWEEN_LOOKS_MILLIS = 40;

    /** Threads that use less than this share of a core are only polling. */
    private static final double POLLING = 0.02;

    private static final int MOST_LEFT_BEHIND = 300;
    private static final int LOOKS_AT_THOSE_LEFT = 5;

    /** Every thread that a check starts is in this group too. */
    private final ThreadGroup group = new ThreadGroup("checks");

    /** Runs a check on a new thread, and returns how it hangs if it does. It is then left as it is. */
    Optional<Outcome> run(Runnable check, ClassLoader loader, Order limits) throws InterruptedException {
        Map<Long, Long> used = new HashMap<>();
        secondsUsedSince(used);
        Thread thread = new Thread(group, check, "check");
        thread.setContextClassLoader(loader);
        thread.setDaemon(true);
        thread.start();
        double work = 0;
        double workWhenLastAwake = 0;
        long lastAwake = System.nanoTime();
        for (thread.join(BETWEEN_LOOKS_MILLIS); thread.isAlive(); thread.join(BETWEEN_LOOKS_MILLIS)) {
            work += secondsUsedSince(used);
            if (work > limits.workSeconds()) {
                return Optional.of(Outcome.BUSY);
            }
            if (work - workWhenLastAwake > POLLING * limits.sleepSeconds()) {
                workWhenLastAwake = work;
                lastAwake = System.nanoTime();
            } else if ((System.nanoTime() - lastAwake) / 1e9 > limits.sleepSeconds()) {
                return Optional.of(Outcome.ASLEEP);
            }
        }
        return Optional.empty();
    }

    /** Returns whether the threads that the checks have left behind are few, and asleep. It may interrupt them first. */
    boolean settle(boolean interrupt) throws InterruptedException {
        if (interrupt) {
            group.interrupt();
        }
        for (int look = 0; look < LOOKS_AT_THOSE_LEFT; look++) {
            List<Thread> left = threads();
            if (left.stream().noneMatch(ThreadWatch::isAtWork)) {
                return left.size() <= MOST_LEFT_BEHIND;
            }
            Thread.sleep(5L << look);
        }
        return false;
    }

    /** Some threads of the JDK, such as the flight recorder's, count as running even while they wait. */
    private static boolean isAtWork(Thread thread) {
        return thread.getState() == Thread.State.RUNNABLE
                && Stream.of(thread.getStackTrace())
                        .anyMatch(frame -> frame.getClassName().startsWith("io.latchwork."));
    }

    private List<Thread> threads() {
        Thread[] all = new Thread[2 * group.activeCount() + 1];
        int count = group.enumerate(all);
        return Stream.of(all).limit(count).toList();
    }

    /** Counts every thread of the JVM but this one, since virtual threads run on carriers outside the group. */
    @SuppressWarnings("deprecation") // JDK 17 has no threadId
    private static double secondsUsedSince(Map<Long, Long> readings) {
        long nanos = 0;
        for (long id : CLOCKS.getAllThreadIds()) {
            if (id != Thread.currentThread().getId()) {
                long reading = CLOCKS.getThreadCpuTime(id);
                nanos += Math.max(0, reading - readings.getOrDefault(id, 0L));
                readings.put(id, reading);
            }
        }
        return nanos / 1e9;
    }
}
