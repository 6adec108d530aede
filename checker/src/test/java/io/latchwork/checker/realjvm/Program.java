package io.latchwork.checker.realjvm;

import java.util.Arrays;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;

/**
 * What every generated program extends. Each of its threads logs the result of each step, and an outcome is all their
 * logs. The log of a thread that hangs lacks the final {@link #END}.
 *
 * <p>The checker stops at its first failure, so a program that can deadlock would hide its other outcomes. The threads
 * are therefore daemons, which may be left waiting, and the scenario's arguments put one {@link Question}.
 */
public abstract class Program implements Callable<String> {
    static final String END = "end";

    /** The first argument of the scenario. */
    enum Question {
        /**
         * Spins for ever if and only if the threads can come to rest with certain logs. The further arguments are an
         * order of turns, which may be empty, and each thread's log.
         */
        CAN_END_WITH,
        /** Passes, and returns each outcome in which no thread hangs. */
        OUTCOMES,
        /** Deadlocks if any thread can hang. */
        CAN_HANG
    }

    /** Takes the results of one thread's steps. */
    public interface Log {
        void add(Object result);
    }

    /** Thrown by a log to end a thread whose further steps are of no interest. */
    static final class Stop extends Error {
        private static final long serialVersionUID = 1;

        Stop() {
            super(null, null, false, false);
        }
    }

    protected final Thread[] threads;
    protected volatile boolean flag;
    private final String[] arguments;

    protected Program(int threadCount, String... arguments) {
        this.threads = new Thread[threadCount];
        this.arguments = arguments;
    }

    protected abstract void run(int self, Log log);

    /** Ends the waits that an interrupt does not end. */
    protected abstract void wakeEverybody();

    final void start(IntFunction<Log> logs) {
        for (int i = 0; i < threads.length; i++) {
            int self = i;
            threads[i] = new Thread(() -> runToEnd(self, logs.apply(self)));
            threads[i].setDaemon(true);
        }
        for (Thread thread : threads) {
            thread.start();
        }
    }

    @Override
    public final String call() throws InterruptedException {
        return switch (Question.valueOf(arguments[0])) {
            case CAN_END_WITH -> spinWhileTheLogsMatch();
            case OUTCOMES -> logsIfAllHaveEnded();
            case CAN_HANG -> joinAll();
        };
    }

    private void runToEnd(int self, Log log) {
        try {
            run(self, log);
            log.add(END);
        } catch (Stop expected) {
            // The thread has left its locks on the way here.
        }
    }

    private String spinWhileTheLogsMatch() {
        Watcher watcher = new Watcher(threads.length);
        AtomicInteger turn = new AtomicInteger();
        start(self -> new ExpectedLog(self, arguments[2 + self], watcher, arguments[1], turn));
        return "";
    }

    private String logsIfAllHaveEnded() {
        String[] logs = new String[threads.length];
        Arrays.fill(logs, "");
        start(self -> result -> logs[self] += result + " ");
        for (Thread thread : threads) {
            if (thread.isAlive()) {
                return "";
            }
        }
        return String.join("| ", logs);
    }

    private String joinAll() throws InterruptedException {
        start(self -> result -> {});
        for (Thread thread : threads) {
            thread.join();
        }
        return "";
    }
}
