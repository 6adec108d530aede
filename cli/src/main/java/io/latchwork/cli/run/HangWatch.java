package io.latchwork.cli.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Tells when a harness hangs. One that sleeps is known by the processor time that it does not use, so a busy machine
 * is not easily taken for it. One that spins is known only by its silence.
 */
final class HangWatch {
    /** Longer than the ten seconds for which a property waits before it reports a lost wake-up itself. */
    static final Duration ASLEEP = Duration.ofSeconds(20);

    /** More than the housekeeping of a sleeping JVM takes in that time. */
    private static final Duration SIGN_OF_LIFE = Duration.ofMillis(150);

    private static final Duration BETWEEN_LOOKS = Duration.ofSeconds(1);
    private static final Pattern OUR_FRAME = Pattern.compile("\\s+at .*io\\.latchwork\\.(?!kit\\.).*");

    private final Process process;
    private final Duration longestSleep;
    private final Duration longestSilence;
    private Deadline nextLook = new Deadline(BETWEEN_LOOKS);
    private Deadline sleep;
    private Deadline silence;
    private Duration used = Duration.ZERO;

    HangWatch(Process process, Duration longestSleep, Duration longestSilence) {
        this.process = process;
        this.longestSleep = longestSleep;
        this.longestSilence = longestSilence;
        sleep = new Deadline(longestSleep);
        silence = new Deadline(longestSilence);
    }

    /** Notes that a check has started or ended. */
    void heard() {
        sleep = new Deadline(longestSleep);
        silence = new Deadline(longestSilence);
    }

    /** Returns why the harness is taken to hang, if it is. Outside a check it may sleep, as it does to fetch a tool. */
    Optional<String> look(boolean inACheck) {
        if (!nextLook.hasPassed() || !process.isAlive()) {
            return Optional.empty();
        }
        nextLook = new Deadline(BETWEEN_LOOKS);
        Duration now = family().flatMap(member -> member.info().totalCpuDuration().stream())
                .reduce(Duration.ZERO, Duration::plus);
        // The sum falls when a child ends, which is a sign of life too. It is zero if the system does not tell.
        if (!inACheck || now.isZero() || now.minus(used).abs().compareTo(SIGN_OF_LIFE) > 0) {
            used = now;
            sleep = new Deadline(longestSleep);
        }
        if (sleep.hasPassed()) {
            return Optional.of("it hangs, with every thread asleep for " + longestSleep.toSeconds() + " s");
        }
        return silence.hasPassed()
                ? Optional.of("it hangs, with no result for " + longestSilence.toSeconds() + " s")
                : Optional.empty();
    }

    /** Returns the stack of each thread that is in Latchwork's code, in the harness and in the JVMs that it started. */
    String stacks(Scratch scratch) throws IOException, InterruptedException {
        Path jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd");
        List<String> threads = new ArrayList<>();
        for (ProcessHandle member : family().toList()) {
            if (member.info().command().orElse("").endsWith("/java")) {
                Path dump = scratch.newFolder().resolve("threads");
                Process asking = scratch.start(
                        new ProcessBuilder(jcmd.toString(), String.valueOf(member.pid()), "Thread.print"), dump);
                Scratch.watch(asking, Duration.ofSeconds(20), () -> {});
                Stream.of(new String(Files.readAllBytes(dump), UTF_8).split("\n\n"))
                        .map(HangWatch::downToOurCode)
                        .filter(thread -> !thread.isEmpty())
                        .forEach(threads::add);
            }
        }
        return String.join("\n\n", threads);
    }

    /** Drops the frames of the test tools that called Latchwork's code, and the addresses after the thread's name. */
    private static String downToOurCode(String thread) {
        List<String> lines = thread.lines().toList();
        int end = lines.size();
        while (end > 0 && !OUR_FRAME.matcher(lines.get(end - 1)).matches()) {
            end--;
        }
        return lines.stream()
                .limit(end)
                .map(line -> line.replaceFirst("^(\".*\") .*", "$1"))
                .collect(Collectors.joining("\n"));
    }

    private Stream<ProcessHandle> family() {
        return Stream.concat(Stream.of(process.toHandle()), process.descendants());
    }
}
