package io.latchwork.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** A folder and the processes that work in it. None of them outlives {@link #close}, or this JVM after Ctrl-C. */
final class Scratch implements AutoCloseable {
    private final Path root;
    private final List<Process> processes = new ArrayList<>();
    private final Thread onExit = new Thread(this::clear);
    private boolean cleared;

    /** Works under the checkout, since a system's temporary folder may be in memory or may refuse to run programs. */
    Scratch(Path checkout) throws IOException {
        root = Files.createTempDirectory(Files.createDirectories(checkout.resolve("target")), "scratch");
        Runtime.getRuntime().addShutdownHook(onExit);
    }

    synchronized Path newFolder() throws IOException {
        refuseIfCleared();
        return Files.createTempDirectory(root, "job");
    }

    /** Starts a process with no input, whose output goes to {@code log}. */
    synchronized Process start(ProcessBuilder builder, Path log) throws IOException {
        refuseIfCleared();
        Process process =
                builder.redirectErrorStream(true).redirectOutput(log.toFile()).start();
        processes.add(process);
        process.getOutputStream().close();
        return process;
    }

    /** Ends a process and everything that it started. */
    static void kill(Process process) {
        List<ProcessHandle> descendants = process.descendants().toList();
        process.destroyForcibly();
        descendants.forEach(ProcessHandle::destroyForcibly);
        try {
            process.waitFor(2, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** Something to do while a process runs. */
    interface Poll {
        void run() throws IOException;
    }

    /** Polls until the process ends, and once more. Returns false if it overran the limit and was killed. */
    static boolean watch(Process process, Duration limit, Poll poll) throws IOException, InterruptedException {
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
    static String tail(Path log) throws IOException {
        List<String> lines = new String(Files.readAllBytes(log), UTF_8).lines().toList();
        return String.join("\n", lines.subList(Math.max(0, lines.size() - 30), lines.size()));
    }

    @Override
    public void close() {
        clear();
        try {
            Runtime.getRuntime().removeShutdownHook(onExit);
        } catch (IllegalStateException shuttingDown) {
            // The hook is running, and finds nothing left to do.
        }
    }

    private void refuseIfCleared() throws IOException {
        if (cleared) {
            throw new IOException("stopped");
        }
    }

    private synchronized void clear() {
        if (cleared) {
            return;
        }
        cleared = true;
        processes.stream().filter(Process::isAlive).forEach(Scratch::kill);
        try (Stream<Path> files = Files.walk(root)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.deleteIfExists(file);
            }
        } catch (IOException e) {
            System.err.println("latchwork: cannot remove " + root + ": " + e);
        }
    }
}
