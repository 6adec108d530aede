package io.latchwork.spin;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.latchwork.kit.IncompleteCheck;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds and runs outside programs. The command that started this process ends them if they overrun. */
final class Tool {
    private Tool() {}

    static Optional<Path> find(String searchPath, String name) {
        return Stream.of(searchPath.split(File.pathSeparator))
                .map(folder -> Path.of(folder, name).toAbsolutePath())
                .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
                .findFirst();
    }

    /** Returns what the program printed, or throws if it failed. */
    static String run(Path folder, List<String> command) {
        return run(folder, command, true);
    }

    /** Returns what the program printed, whatever its exit status. */
    static String output(Path folder, List<String> command) {
        return run(folder, command, false);
    }

    private static String run(Path folder, List<String> command, boolean mustSucceed) {
        String name = String.valueOf(Path.of(command.get(0)).getFileName());
        try {
            Process process = new ProcessBuilder(command)
                    .directory(folder.toFile())
                    .redirectErrorStream(true)
                    .start();
            process.getOutputStream().close();
            String output = new String(process.getInputStream().readAllBytes(), UTF_8);
            int status = process.waitFor();
            if (status != 0 && mustSucceed) {
                throw new IncompleteCheck(name + " exited with status " + status + "\n" + output.strip(), null);
            }
            return output;
        } catch (IOException | InterruptedException e) {
            throw new IncompleteCheck("cannot run " + name + ": " + e.getMessage(), e);
        }
    }
}
