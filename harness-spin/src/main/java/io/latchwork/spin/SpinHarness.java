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
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Runs the checks that a key's {@code checks.json} lists on its models, in the working directory. */
public final class SpinHarness {
    private static final int TRAIL_LINES = 80;

    private final Path spin;
    private final Path compiler;
    private final Path models;

    private SpinHarness(Path models) {
        String searchPath = Objects.requireNonNullElse(System.getenv("PATH"), "");
        this.models = models;
        compiler = Tool.find(searchPath, "gcc")
                .or(() -> Tool.find(searchPath, "cc"))
                .orElseThrow(() -> new IncompleteCheck("Spin needs a C compiler: put gcc or cc on the PATH", null));
        spin = SpinLocator.locate(searchPath, Settings.checkout().resolve("harness-spin/target/spin"));
    }

    public static void main(String[] arguments) throws IOException {
        Request request = Request.parse(arguments);
        JsonLines<Event> events = request.events();
        Path models = Settings.sources().resolve(Protocol.FOLDER);
        String list = Files.readString(models.resolve(request.key()).resolve("checks.json"));
        List<ModelCheck> checks = Stream.of(new Gson().fromJson(list, ModelCheck[].class))
                .filter(check -> request.includes(check.name()))
                .toList();
        checks.forEach(check -> events.append(Event.planned(check.name())));
        SpinHarness harness;
        try {
            harness = new SpinHarness(models);
        } catch (IncompleteCheck e) {
            checks.forEach(check -> events.append(incomplete(check, e)));
            return;
        }
        // A deep search takes gigabytes, so those run one at a time.
        (Settings.deep() ? checks.stream() : checks.parallelStream()).forEach(check -> {
            events.append(Event.started(check.name()));
            try {
                events.append(harness.verify(request.key(), check));
            } catch (IncompleteCheck | IOException | IllegalArgumentException e) {
                events.append(incomplete(check, e));
            }
        });
    }

    private static Event incomplete(ModelCheck check, Exception cause) {
        String[] parts = (cause.getMessage() + "\n").split("\n", 2);
        return Event.finished(check.name(), Verdict.INCOMPLETE, parts[0], parts[1].strip());
    }

    private Event verify(String key, ModelCheck check) throws IOException {
        // Spin writes beside the model, so it gets a copy.
        Path copy = Files.createTempDirectory(Path.of("").toAbsolutePath(), check.name());
        Path folder = Files.createDirectory(copy.resolve(key));
        Files.copy(models.resolve("common.pml"), copy.resolve("common.pml"));
        String protocol = check.protocol();
        Files.writeString(
                folder.resolve("model.pml"),
                protocol == null
                        ? Files.readString(models.resolve(key).resolve("model.pml"))
                        : PromelaModel.of(Protocol.read(Settings.sources(), key, protocol), check, Settings.deep()));

        Tool.run(folder, spinCommand(check, "-a"));
        PanOutput pan = search(folder, check);
        String bounds = check.size(Settings.deep()).bounds();
        Optional<String> violation = pan.violation();
        if (violation.isPresent()) {
            return check.expectsCycle() && violation.get().startsWith("acceptance cycle")
                    ? Event.finished(check.name(), Verdict.COMPLETE, bounds, "")
                    : Event.finished(check.name(), Verdict.FAILED, violation.get(), trail(folder, check));
        }
        Optional<String> shortfall = pan.shortfall();
        if (shortfall.isPresent()) {
            return Event.finished(check.name(), Verdict.INCOMPLETE, shortfall.get(), pan.text());
        }
        if (check.expectsCycle()) {
            return Event.finished(check.name(), Verdict.FAILED, "the documented cycle is not in the model", pan.text());
        }
        return Event.finished(
                check.name(), Verdict.COMPLETE, String.format(Locale.ROOT, "%s; %,d states", bounds, pan.states()), "");
    }

    private PanOutput search(Path folder, ModelCheck check) {
        boolean deep = Settings.deep();
        List<String> compile = new ArrayList<>(List.of(compiler.toString(), "-w", "-o", "pan", "pan.c"));
        compile.addAll(deep ? List.of("-O2", "-DMEMLIM=12000") : List.of("-O1", "-DMEMLIM=2000"));
        if (deep && check.protocol() == null) {
            // It stores each process's variables apart. Those of a derived model are all global, and would be stored
            // twice.
            compile.add("-DCOLLAPSE");
        }
        List<String> pan = new ArrayList<>(List.of(folder.resolve("pan").toString(), "-n"));
        pan.addAll(deep ? List.of("-m60000000", "-w27") : List.of("-m1000000", "-w22"));
        String ltl = check.ltl();
        if (ltl == null) {
            compile.add("-DSAFETY");
        } else {
            compile.addAll(List.of("-DNOREDUCE", "-DNFAIR=3"));
            pan.addAll(List.of("-a", "-f", "-N", ltl));
        }
        Tool.run(folder, compile);
        return new PanOutput(Tool.output(folder, pan));
    }

    private String trail(Path folder, ModelCheck check) {
        List<String> steps = Tool.output(folder, spinCommand(check, "-t", "-T", "-B"))
                .lines()
                .filter(line -> !line.matches("ltl .*|spin: .*|Never claim .*|starting claim.*| *"))
                .toList();
        int skipped = Math.max(0, steps.size() - TRAIL_LINES);
        return (skipped > 0 ? "(" + skipped + " earlier steps)\n" : "")
                + String.join("\n", steps.subList(skipped, steps.size()));
    }

    private List<String> spinCommand(ModelCheck check, String... flags) {
        List<String> command = new ArrayList<>(List.of(spin.toString()));
        command.addAll(check.spinFlags(Settings.deep()));
        command.addAll(List.of(flags));
        command.add("model.pml");
        return command;
    }
}
