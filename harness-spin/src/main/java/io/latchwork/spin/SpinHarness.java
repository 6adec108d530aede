package io.latchwork.spin;

import com.google.gson.Gson;
import io.latchwork.kit.Event;
import io.latchwork.kit.IncompleteCheck;
import io.latchwork.kit.JsonLines;
import io.latchwork.kit.Request;
import io.latchwork.kit.Settings;
import io.latchwork.kit.Verdict;
import io.latchwork.protocol.Protocol;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Runs the checks that a key's {@code checks.json} lists on its models, in the working directory. */
public final class SpinHarness {
    private SpinHarness() {}

    public static void main(String[] arguments) throws IOException {
        Request request = Request.parse(arguments);
        JsonLines<Event> events = request.events();
        Path models = Settings.sources().resolve(Protocol.FOLDER);
        String list = Files.readString(models.resolve(request.key()).resolve("checks.json"));
        List<ModelCheck> checks = Stream.of(new Gson().fromJson(list, ModelCheck[].class))
                .filter(check -> request.includes(check.name()))
                .toList();
        checks.forEach(check -> events.append(Event.planned(check.name())));
        Verifier verifier;
        try {
            verifier = new Verifier(models, Path.of("").toAbsolutePath());
        } catch (IncompleteCheck e) {
            checks.forEach(check -> events.append(incomplete(check, e)));
            return;
        }
        // A deep search takes gigabytes, so those run one at a time.
        (Settings.deep() ? checks.stream() : checks.parallelStream()).forEach(check -> {
            events.append(Event.started(check.name()));
            try {
                events.append(verifier.verify(check, promela(models, request.key(), check)));
            } catch (IncompleteCheck | IOException | IllegalArgumentException e) {
                events.append(incomplete(check, e));
            }
        });
    }

    private static Event incomplete(ModelCheck check, Exception cause) {
        String[] parts = (cause.getMessage() + "\n").split("\n", 2);
        return Event.finished(check.name(), Verdict.INCOMPLETE, parts[0], parts[1].strip());
    }

    private static String promela(Path models, String key, ModelCheck check) throws IOException {
        String protocol = check.protocol();
        if (protocol != null) {
            return PromelaModel.of(Protocol.read(Settings.sources(), key, protocol), check, Settings.deep());
        }
        if (check.size(Settings.deep()).symmetric()) {
            throw new IllegalArgumentException("only the search of a protocol can be symmetric");
        }
        return Files.readString(models.resolve(key).resolve("model.pml"));
    }
}
