package io.latchwork.cli.run;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class ScratchTest extends InScratch {
    /** A command that is in the middle of a job, and would report on it afterwards. */
    static final class Busy {
        private Busy() {}

        public static void main(String[] arguments) throws IOException, InterruptedException {
            try (Scratch scratch = new Scratch(Path.of(arguments[0]))) {
                Process job = scratch.start(
                        new ProcessBuilder("sh", "-c", "sleep 600 & wait"),
                        scratch.newFolder().resolve("log"));
                while (job.descendants().findAny().isEmpty()) {
                    TimeUnit.MILLISECONDS.sleep(10);
                }
                System.out.println("busy");
                Scratch.watch(job, Duration.ofMinutes(10), () -> {});
            }
            System.out.println("the job crashed");
        }
    }

    @Test
    void aSignalLeavesNoProcessNoFolderAndNoReport() throws Exception {
        Process command = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-cp",
                        System.getProperty("java.class.path"),
                        Busy.class.getName(),
                        checkout.toString())
                .start();
        BufferedReader output = command.inputReader();
        assertEquals("busy", output.readLine());
        List<ProcessHandle> started = command.descendants().toList();
        assertEquals(2, started.size());

        command.toHandle().destroy();
        assertEquals(List.of(), output.lines().toList());
        command.waitFor();
        // An orphan may stay a zombie, which has no command.
        while (started.stream().anyMatch(process -> process.info().command().isPresent())) {
            TimeUnit.MILLISECONDS.sleep(10);
        }
    }
}
