package io.latchwork.checker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** A search keeps nothing of an execution that is over. With {@code -Dlatchwork.deep=true}, over a million of them. */
class MemoryTest {
    private static final boolean DEEP = Boolean.getBoolean("latchwork.deep");

    public static void main(String[] times) {
        Result result = Checker.of(CheckerTest.Adders.class).arguments(times).budget(Duration.ofMinutes(9)).explore();
        System.out.print(result.verdict() + " " + result.executions() + result.reason());
    }

    @Test
    @Timeout(value = 10, unit = TimeUnit.MINUTES)
    void manyExecutionsFitInASmallHeap() throws IOException {
        Process process = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx24m",
                        "-cp",
                        System.getProperty("java.class.path"),
                        MemoryTest.class.getName(),
                        DEEP ? "11" : "8",
                        DEEP ? "12" : "8")
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        try {
            // 23 choose 11, and 16 choose 8
            assertEquals(DEEP ? "COMPLETE 1352078" : "COMPLETE 12870", new String(process.getInputStream().readAllBytes(), UTF_8));
        } finally {
            process.destroyForcibly();
        }
    }
}
