package io.latchwork.conformance;

import io.latchwork.checker.execution.Ending;
import io.latchwork.checker.execution.Execution;
import io.latchwork.checker.execution.Observer;
import io.latchwork.kit.IncompleteCheck;
import io.latchwork.protocol.Protocol;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Collectors;

/**
 * Holds the executions of one check against the protocols of its key, and accounts for every one. It never stops the
 * search, so that the checker can still find a counter-example of its own, which says more.
 */
public final class Conformance {
    private final List<Replay> replays = new ArrayList<>();
    private final List<String> unmapped = new ArrayList<>();
    private final Set<String> fields = new HashSet<>();
    private final LongAdder seen = new LongAdder();

    /** Replays nothing. */
    public Conformance() {}

    /** Reads the key's protocols from this tree. With {@code needsEveryStep}, each of their steps must be taken. */
    public Conformance(Path sources, String key, boolean needsEveryStep) {
        try {
            boolean hasModels =
                    Files.isDirectory(sources.resolve(Protocol.FOLDER).resolve(key));
            for (String name : hasModels ? Protocol.namesIn(sources, key) : List.<String>of()) {
                Mapping mapping = Mappings.of(key, name).orElse(null);
                if (mapping == null) {
                    unmapped.add(name + Protocol.SUFFIX);
                } else {
                    replays.add(new Replay(mapping, Protocol.read(sources, key, name), needsEveryStep));
                    fields.addAll(mapping.fields());
                }
            }
        } catch (IOException | IllegalArgumentException e) {
            throw new IncompleteCheck("cannot read the protocol: " + e.getMessage(), e);
        }
        if (needsEveryStep && replays.isEmpty()) {
            throw new IncompleteCheck(key + " has no protocol that is listed in Mappings", null);
        }
    }

    /** Returns the observer for one exploration, whose title goes into the report of a parting. */
    public Observer observerOf(String title) {
        if (replays.isEmpty()) {
            return Observer.NONE;
        }
        return new Observer() {
            @Override
            public Ending judge(Execution execution, Ending ending) {
                if (ending instanceof Ending.Passed) {
                    seen.increment();
                    Recording recording = new Recording(execution, fields);
                    boolean ended = execution.threads().stream().allMatch(thread -> thread.hasEnded());
                    replays.forEach(replay -> replay.add(recording, ended, title));
                }
                return ending;
            }

            @Override
            public Set<String> watchedInSetUp() {
                return fields;
            }
        };
    }

    /** Throws if the code and a protocol have parted. */
    public void requireAgreement() {
        replays.forEach(Replay::requireAgreement);
    }

    /**
     * Says what became of the executions that the checker has counted, in a text that is empty or starts with a comma.
     * It throws if the code and a protocol have parted, or if an execution is not accounted for.
     */
    public String conclude(long executions, long recoveries) {
        requireAgreement();
        if (!replays.isEmpty() && seen.sum() < executions) {
            throw new IncompleteCheck(
                    "the checker ran " + executions + " executions, but showed only " + seen + " to the replay", null);
        }
        return replays.stream().map(replay -> ", " + replay.conclude()).collect(Collectors.joining())
                + unmapped.stream()
                        .map(name -> notReplayed(executions, name + " is not listed in Mappings"))
                        .collect(Collectors.joining())
                + (recoveries == 0 || replays.isEmpty()
                        ? ""
                        : String.format(Locale.ROOT, ", recoveries NOT replayed (crash states: %,d)", recoveries));
    }

    static String notReplayed(long count, String reason) {
        return String.format(Locale.ROOT, ", %,d NOT replayed because %s", count, reason);
    }
}
