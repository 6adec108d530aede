package io.latchwork.cli.check;

import com.google.gson.Gson;
import com.google.gson.JsonParseException;
import io.latchwork.cli.run.Job;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The checks that have a counter-example, each with the seed and depth that found it, until they pass again. A check
 * is kept and not its schedule, because a schedule stops fitting as soon as the code is edited.
 */
public final class SavedFailures {
    private static final int VERSION = 1;

    private record Contents(int version, @Nullable List<Job> failures) {}

    private final Path file;

    public SavedFailures(Path checkout) {
        file = checkout.resolve("target/failures.json");
    }

    /** Returns a job for each check. A file that cannot be used only loses a head start, so it counts as empty. */
    public List<Job> jobs() {
        try {
            Contents contents = new Gson().fromJson(Files.readString(file), Contents.class);
            if (contents == null || contents.version != VERSION || contents.failures == null) {
                return List.of();
            }
            return contents.failures.stream()
                    .filter(job -> job != null && job.harness() != null && job.key() != null && job.names() != null)
                    .toList();
        } catch (IOException | JsonParseException e) {
            return List.of();
        }
    }

    /** Adds the run's failures, and drops those that its jobs passed at the same seed and depth. */
    public void update(List<Job> ran, CheckRun run) throws IOException {
        List<Job> before = jobs();
        Set<Job> failures = new LinkedHashSet<>(before);
        for (Job job : ran) {
            run.resultsOf(job).stream()
                    .filter(result -> result.verdict().passed())
                    .forEach(result -> failures.remove(job.only(List.of(result.name()))));
        }
        failures.addAll(run.failures());
        if (!List.copyOf(failures).equals(before)) {
            Files.writeString(file, new Gson().toJson(new Contents(VERSION, List.copyOf(failures))) + "\n");
        }
    }
}
