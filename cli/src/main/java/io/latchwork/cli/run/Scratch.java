package io.latchwork.cli.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/** A folder and the processes that work in it. None of them outlives {@link #close}, or this JVM after Ctrl-C. */
public final class Scratch implements AutoCloseable {
    private final Path root;
    private final List<Process> processes = new ArrayList<>();
    private final Thread onExit = new Thread(this::stop);
    private boolean cleared;
    private boolean stopped;

    /** Works under the checkout, since a system's temporary folder may be in memory or may refuse to run programs. */
    public Scratch(Path checkout) throws IOException {
        root = Files.createTempDirectory(Files.createDirectories(checkout.resolve("target")), "scratch");
        Runtime.getRuntime().addShutdownHook(onExit);
    }

    /** Something that writes files. */
    public interface Work {
        void run() throws IOException;
    }

    /** A look at a process that is being watched. */
    public interface Poll {
        void run() throws IOException, InterruptedException;
    }

    /** Returns a new folder. All of them have the same parent. */
    public synchronized Path newFolder() throws IOException {
        refuseIfCleared();
        return Files.createTempDirectory(root, "job");
    }

    /** Does work that writes here. Ctrl-C waits for it, since it could otherwise bring back a folder just removed. */
    public synchronized void write(Work work) throws IOException {
        refuseIfCleared();
        work.run();
    }

    /** Removes a folder with all that is in it. */
    public synchronized void remove(Path folder) throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.deleteIfExists(file);
            }
        }
    }

    /** Starts a process with no input, whose output goes to {@code log}. */
    public Process start(ProcessBuilder builder, Path log) throws IOException {
        return start(builder.redirectErrorStream(true), log, log);
    }

    synchronized Process start(ProcessBuilder builder, Path output, Path errors) throws IOException {
        Process process = converse(builder.redirectOutput(output.toFile()), errors);
        process.getOutputStream().close();
        return process;
    }

    /** Starts a process whose input and output are left to the caller. */
    public synchronized Process converse(ProcessBuilder builder, Path errors) throws IOException {
        refuseIfCleared();
        // A C compiler that is killed leaves its temporary files.
        builder.environment().put("TMPDIR", root.toString());
        Process process = builder.redirectError(errors.toFile()).start();
        processes.removeIf(earlier -> !earlier.isAlive());
        processes.add(process);
        return process;
    }

    /** Ends a process and everything that it started. */
    public static void kill(Process process) {
        List<ProcessHandle> descendants = process.descendants().toList();
        process.destroyForcibly();
        descendants.forEach(ProcessHandle::destroyForcibly);
        try {
            process.waitFor(2, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** Polls until the process ends, and once more. Returns false if it overran the limit and was killed. */
    public static boolean watch(Process process, Duration limit, Poll poll) throws IOException, InterruptedException {
        long deadline = System.nanoTime() + limit.toNanos();
        boolean ended;
        do {
            ended = process.waitFor(50, TimeUnit.MILLISECONDS);
            poll.run();
        } while (!ended && deadline - System.nanoTime() > 0);
        if (!ended) {
            kill(process);
            poll.run();
        }
        return ended;
    }

    /** Returns the last lines of a log. */
    public static String tail(Path log) throws IOException {
        List<String> lines = new String(Files.readAllBytes(log), UTF_8).lines().toList();
        return String.join("\n", lines.subList(Math.max(0, lines.size() - 30), lines.size()));
    }

    @Override
    public void close() {
        clear();
        try {
            Runtime.getRuntime().removeShutdownHook(onExit);
        } catch (IllegalStateException shuttingDown) {
            stop();
            awaitHaltIfStopped();
        }
    }

    private void refuseIfCleared() throws IOException {
        awaitHaltIfStopped();
        if (cleared) {
            throw new IOException("the scratch folder is closed");
        }
    }

    /** After Ctrl-C the command goes no further, so that it does not report its own killed processes as crashes. */
    private synchronized void awaitHaltIfStopped() {
        try {
            while (stopped) {
                wait();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private synchronized void stop() {
        stopped = true;
        clear();
    }

    private synchronized void clear() {
        if (cleared) {
            return;
        }
        cleared = true;
        processes.stream().filter(Process::isAlive).forEach(Scratch::kill);
        // A process that is dying may still make or remove a file.
        for (int triesLeft = 10; Files.exists(root); triesLeft--) {
            try {
                remove(root);
            } catch (IOException | UncheckedIOException e) {
                if (triesLeft == 0) {
                    System.err.println("latchwork: cannot remove " + root + ": " + e);
                    return;
                }
                LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(100));
            }
        }
    }
}
