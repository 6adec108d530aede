package io.latchwork.cli.mutants;

import io.latchwork.kit.Answer;
import java.io.IOException;
import java.util.Map;

/** Where one mutant at a time meets its checks. */
interface Bench extends AutoCloseable {
    /** Makes a bench. */
    interface Maker {
        Bench make() throws IOException;
    }

    /** Puts these classes in the place of the library's own, and takes out those of the mutant before. */
    void mount(Map<String, byte[]> classes) throws IOException;

    /** Runs a check on the mutant. Without patience it gives up soon after the time that the check usually takes. */
    Answer run(Check check, boolean patiently) throws IOException;

    /** Runs a check on the unchanged library, in the JVM in which it has just failed if that can go on. */
    Answer control(Check check) throws IOException;

    @Override
    void close() throws IOException;
}
