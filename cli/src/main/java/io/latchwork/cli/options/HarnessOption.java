package io.latchwork.cli.options;

import io.latchwork.cli.Harness;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** {@code --with HARNESS,...}. */
public final class HarnessOption {
    @Option(
            names = "--with",
            split = ",",
            paramLabel = "HARNESS",
            description = "The harnesses: ${COMPLETION-CANDIDATES}. All by default.")
    List<Harness> chosen = new ArrayList<>();

    public List<Harness> harnesses() {
        return Choices.orAll(chosen, Harness.values());
    }
}
