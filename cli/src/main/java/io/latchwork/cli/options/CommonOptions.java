package io.latchwork.cli.options;

import io.latchwork.cli.Key;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;
import picocli.CommandLine.TypeConversionException;

/** What every command over the algorithms takes. */
@SuppressWarnings("NullAway.Init") // picocli fills in the fields
public final class CommonOptions {
    static final class KeyNames implements Iterable<String> {
        @Override
        public Iterator<String> iterator() {
            return Stream.of(Key.values()).map(Key::toString).iterator();
        }
    }

    @Spec(Spec.Target.MIXEE)
    CommandSpec command;

    // Not converted by picocli, which would report a wrong key as an argument too many.
    @Parameters(
            paramLabel = "KEY",
            completionCandidates = KeyNames.class,
            description = "The algorithms: ${COMPLETION-CANDIDATES}. All by default.")
    List<String> names = new ArrayList<>();

    @Option(names = "--deep", description = "Takes larger bounds and much longer.")
    public boolean deep;

    public boolean namesKeys() {
        return !names.isEmpty();
    }

    /** Returns the keys that were named, or these if none was. */
    public List<Key> keysOr(List<Key> byDefault) {
        return names.isEmpty() ? byDefault : keys();
    }

    public List<Key> keys() {
        try {
            return Choices.orAll(
                    names.stream()
                            .map(name -> Choices.parse("key", Key.values(), name))
                            .toList(),
                    Key.values());
        } catch (TypeConversionException e) {
            throw new ParameterException(command.commandLine(), e.getMessage(), e);
        }
    }
}
