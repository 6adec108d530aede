package io.latchwork.spin;

import io.latchwork.kit.Event;
import io.latchwork.kit.IncompleteCheck;
import io.latchwork.kit.Settings;
import io.latchwork.kit.Verdict;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;

/** Has Spin search one model, and turns what it prints into a verdict. */
final class Verifier {
    private static final int TRAIL_LINES = 80;

    private final Path spin;
    private final Path compiler;
    private final Path common;
    private final Path scratch;

    /** Throws an {@link IncompleteCheck} if Spin or a C compiler is missing. */
    Verifier(Path models, Path scratch) {
        String searchPath = Objects.requireNonNullElse(System.getenv("PATH"), "");
        common = models.resolve("common.pml");
        this.scratch = scratch;
        compiler = Tool.find(searchPath, "gcc")
                .or(() -> Tool.find(searchPath, "cc"))
                .orElseThrow(() -> new IncompleteCheck("Spin needs a C compiler: put gcc or cc on the PATH", null));
        spin = SpinLocator.locate(searchPath, Settings.checkout().resolve("harness-spin/target/spin"));
    }

    Event verify(ModelCheck check, String promela) throws IOException {
        // Spin writes beside the model, so it gets a copy.
        Path copy = Files.createTempDirectory(scratch, check.name());
        Path folder = Files.createDirectory(copy.resolve("model"));
        Files.copy(common, copy.resolve("common.pml"));
        Files.writeString(folder.resolve("model.pml"), promela);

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
