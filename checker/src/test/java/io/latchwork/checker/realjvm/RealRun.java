package io.latchwork.checker.realjvm;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;

/** One run of a program on the JVM's own threads, with random delays between its steps. */
final class RealRun implements AutoCloseable {
    private static final long POLL_NANOS = 100_000;
    private static final int POLLS_AT_REST = 3;
    private static final int LONGEST_DELAY_NANOS = 400_000;

    private final Program program;
    private final AtomicReferenceArray<String> logs;
    private final List<String> outcome;

    @SuppressWarnings("JdkObsolete") // all threads append to it
    private final StringBuffer turns = new StringBuffer();

    private volatile boolean closed;

    /** Returns once every thread has ended, or waits with no timeout. */
    RealRun(Program program, SplittableRandom random) {
        this.program = program;
        String[] empty = new String[program.threads.length];
        Arrays.fill(empty, "");
        logs = new AtomicReferenceArray<>(empty);
        long[] seeds = random.longs(empty.length).toArray();
        program.start(self -> delayingLog(self, new SplittableRandom(seeds[self])));
        for (int i = 0; i < POLLS_AT_REST && !hasEnded(); i++) {
            pollUntil(this::isAtRest);
        }
        outcome = logs();
    }

    static boolean hangs(List<String> outcome) {
        return !outcome.stream().allMatch(log -> log.endsWith(Program.END + " "));
    }

    List<String> outcome() {
        return outcome;
    }

    /** The numbers of the threads, in the order in which they began, entered their logs and left them. */
    String order() {
        return turns.toString();
    }

    /**
     * Whether the threads are still where they were. One that has been woken looks as if it waited until it gets a
     * core, so on a busy machine a hang may turn out to be none.
     */
    boolean stillHolds() {
        return !hangs(outcome) || (isAtRest() && logs().equals(outcome));
    }

    @Override
    public void close() {
        closed = true;
        program.flag = true;
        while (!hasEnded()) {
            program.wakeEverybody();
            Arrays.stream(program.threads).forEach(Thread::interrupt);
            pollUntil(this::isAtRest);
        }
    }

    private Program.Log delayingLog(int self, SplittableRandom random) {
        delay(random.nextInt(2 * LONGEST_DELAY_NANOS));
        turns.append(self);
        int oneStepIn = 1 + random.nextInt(4);
        return result -> {
            if (closed) {
                throw new Program.Stop();
            }
            turns.append(self);
            logs.set(self, logs.get(self) + result + " ");
            if (random.nextInt(oneStepIn) == 0 && !result.equals(Program.END)) {
                delay(random.nextInt(LONGEST_DELAY_NANOS) >> (3 * random.nextInt(2)));
            }
            turns.append(self);
        };
    }

    /** Parking would use up the thread's permit, and sleeping its interrupt. */
    @SuppressWarnings("ThreadPriorityCheck")
    private static void delay(long nanos) {
        long start = System.nanoTime();
        while (System.nanoTime() - start < nanos) {
            Thread.yield();
        }
    }

    /** A join would not do: it waits on the thread's monitor, which the program may be using. */
    private void pollUntil(BooleanSupplier condition) {
        long start = System.nanoTime();
        do {
            assertTrue(System.nanoTime() - start < TimeUnit.MINUTES.toNanos(1), () -> "still running: " + logs());
            LockSupport.parkNanos(POLL_NANOS);
        } while (!condition.getAsBoolean());
    }

    private boolean hasEnded() {
        return Arrays.stream(program.threads).noneMatch(Thread::isAlive);
    }

    private boolean isAtRest() {
        return Arrays.stream(program.threads)
                .map(Thread::getState)
                .noneMatch(state -> state == Thread.State.RUNNABLE || state == Thread.State.TIMED_WAITING);
    }

    private List<String> logs() {
        return IntStream.range(0, logs.length()).mapToObj(logs::get).toList();
    }
}
