package io.latchwork.cli;

import io.latchwork.kit.JUnitHarness;
import java.util.Locale;

/** The columns of the table. Each is a module with a main class that speaks the protocol of the harness kit. */
public enum Harness {
    SPIN("harness-spin", "io.latchwork.spin.SpinHarness"),
    PROPERTIES("properties", JUnitHarness.class.getName()),
    LINCHECK("harness-lincheck", JUnitHarness.class.getName()),
    JCSTRESS("harness-jcstress", "io.latchwork.jcstress.JcstressHarness"),
    MODEL("harness-model", JUnitHarness.class.getName()),
    PROOF("harness-proof", "io.latchwork.proof.ProofHarness");

    public final String module;
    public final String mainClass;

    Harness(String module, String mainClass) {
        this.module = module;
        this.mainClass = mainClass;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
