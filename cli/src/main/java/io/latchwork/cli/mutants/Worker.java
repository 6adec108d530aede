package io.latchwork.cli.mutants;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import io.latchwork.cli.run.Deadline;
import io.latchwork.cli.run.Scratch;
import io.latchwork.kit.Answer;
import io.latchwork.kit.Answer.Outcome;
import io.latchwork.kit.Order;
import io.latchwork.kit.WarmHarness;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** The command's end of one {@link WarmHarness}. */
final class Worker implements AutoCloseable {
    private static final Gson GSON = new Gson();

    /** Classes that abandoned threads keep alive add up. */
    private static final int MOST_ORDERS = 3000;

    private final Scratch scratch;
    private final Path folder;
    private final Path log;
    private final Process process;
    private final Writer orders;
    private final BufferedReader answers;
    private int ordersTaken;
    private boolean spent;

    Worker(List<String> command, Scratch scratch) throws IOException {
        this.scratch = scratch;
        folder = scratch.newFolder();
        log = folder.resolve("output.log");
        List<String> withFolder = new ArrayList<>(command);
        // An abandoned check never removes its files.
        withFolder.add(1, "-Djava.io.tmpdir=" + Files.createDirectory(folder.resolve("tmp")));
        process = scratch.converse(new ProcessBuilder(withFolder).directory(folder.toFile()), log);
        orders = process.outputWriter(UTF_8);
        answers = process.inputReader(UTF_8);
    }

    boolean isCold() {
        return ordersTaken == 0;
    }

    boolean isSpent() {
        return spent || ordersTaken >= MOST_ORDERS;
    }

    /** Ends the JVM if it has not answered within the limit. */
    Answer ask(Order order, Duration limit) throws IOException {
        ordersTaken++;
        long start = System.nanoTime();
        CompletableFuture<Boolean> late = new CompletableFuture<Boolean>()
                .completeOnTimeout(true, Math.max(0, limit.toMillis()), TimeUnit.MILLISECONDS);
        CompletableFuture<?> watchdog = late.thenAccept(isLate -> {
            if (isLate) {
                Scratch.kill(process);
            }
        });
        String why;
        try {
            orders.write(GSON.toJson(order) + "\n");
            orders.flush();
            for (String line = answers.readLine(); line != null; line = answers.readLine()) {
                int at = line.indexOf(Answer.PREFIX);
                if (at >= 0) {
                    Answer answer = GSON.fromJson(line.substring(at + Answer.PREFIX.length()), Answer.class);
                    spent = !late.complete(false) || answer.last();
                    return answer;
                }
            }
            why = Scratch.tail(log).lines().findFirst().orElse("it printed nothing");
        } catch (IOException broken) {
            why = String.valueOf(broken.getMessage());
        }
        spent = true;
        String text = late.complete(false) ? "the harness exited: " + why : "its time ran out";
        watchdog.join();
        return Answer.of(Outcome.INCOMPLETE, text).after(Deadline.secondsSince(start), true);
    }

    @Override
    public void close() throws IOException {
        Scratch.kill(process);
        scratch.remove(folder);
    }
}
