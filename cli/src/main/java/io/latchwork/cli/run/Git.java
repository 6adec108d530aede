package io.latchwork.cli.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Runs git in a folder. It never looks for a repository above that folder, and takes no locks. */
public record Git(Path folder, Scratch scratch) {
    /** Git ran, and refused. The message is its own. */
    public static final class Refusal extends IOException {
        private static final long serialVersionUID = 1;

        Refusal(String message) {
            super(message);
        }
    }

    /** Returns what git printed. */
    public String run(String... arguments) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of("git", "--no-optional-locks", "--literal-pathspecs"));
        command.addAll(List.of(arguments));
        ProcessBuilder git = new ProcessBuilder(command).directory(folder.toFile());
        // In a scratch copy, "git apply" would find the checkout around it, skip every file of the patch and succeed.
        git.environment().keySet().removeIf(name -> name.startsWith("GIT_") && !name.startsWith("GIT_CONFIG"));
        git.environment().put("GIT_CEILING_DIRECTORIES", String.valueOf(folder.getParent()));
        Path logs = scratch.newFolder();
        Process process = scratch.start(git, logs.resolve("out"), logs.resolve("err"));
        if (!Scratch.watch(process, Duration.ofMinutes(1), () -> {})) {
            throw new IOException("git " + arguments[0] + " did not finish in a minute");
        }
        if (process.exitValue() != 0) {
            throw new Refusal(Scratch.tail(logs.resolve("err")));
        }
        return new String(Files.readAllBytes(logs.resolve("out")), UTF_8);
    }
}
