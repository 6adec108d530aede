package io.latchwork.properties;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.Closeable;
import java.io.FileInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Makes a process run out of file descriptors. */
public final class Descriptors {
    public interface Call {
        void run() throws IOException;
    }

    private Descriptors() {}

    /** Runs a main class with a low limit, and asserts that it ends in silence. */
    public static void runWithFew(Class<?> main, Path argument) throws Exception {
        ProcessBuilder builder = Rival.java(main);
        builder.command().addAll(0, List.of("sh", "-c", "ulimit -n 256 && exec \"$@\"", "sh"));
        builder.command().add(argument.toString());
        Process process = builder.start();
        try {
            assertEquals("", new String(process.getInputStream().readAllBytes(), UTF_8));
            assertEquals(0, process.waitFor());
        } finally {
            process.destroyForcibly();
        }
    }

    /** Tries a call with no free descriptor, then with one, and so on until it works. Returns how often it failed. */
    public static int untilThereAreEnough(Call call) throws IOException {
        List<Closeable> hoard = new ArrayList<>();
        try {
            while (true) {
                hoard.add(new FileInputStream("/dev/null"));
            }
        } catch (IOException full) {
            for (int failures = 0; ; failures++) {
                try {
                    call.run();
                    return failures;
                } catch (IOException e) {
                    if (hoard.isEmpty()) {
                        throw e;
                    }
                    hoard.remove(0).close();
                }
            }
        } finally {
            for (Closeable file : hoard) {
                file.close();
            }
        }
    }
}
