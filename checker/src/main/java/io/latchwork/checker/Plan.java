package io.latchwork.checker;

import io.latchwork.checker.linearizable.Declaration;
import io.latchwork.checker.orderings.WeakenedClasses;
import io.latchwork.checker.program.Names;
import io.latchwork.checker.report.Viewpoint;
import io.latchwork.checker.search.Sample;
import io.latchwork.checker.step.Fluke;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A scenario and all the options of its exploration. */
final class Plan {
    /** Each worker has its own cache and its own threads for the scenario, so more would seldom pay. */
    private static final int MAX_DEFAULT_WORKERS = 8;

    private static final String CRASHES = "crashes";
    private static final String IO_FAULTS = "io-faults";

    ClassLoader source;
    final String scenario;

    /** What each execution calls, if the scenario is a lambda or a test method: see {@link MethodScenario}. */
    final List<String> calls = new ArrayList<>();

    final List<String> goals = new ArrayList<>();
    final List<String> allowedRaces = new ArrayList<>();
    final Map<Fluke, Integer> flukes =
            new EnumMap<>(Map.of(Fluke.WAKE_UP, 1, Fluke.WEAK_FAILURE, 1, Fluke.CLOCK_JUMP, 1));
    final List<Set<String>> alike = new ArrayList<>();
    int workers = Math.min(Runtime.getRuntime().availableProcessors(), MAX_DEFAULT_WORKERS);
    List<String> arguments = List.of();
    boolean toleratesRaces;
    boolean lateTimeouts;

    @Nullable
    Sample sample;

    OptionalInt preemptions = OptionalInt.empty();
    boolean crashes;
    boolean ioFaults;
    Duration budget = Duration.ofMinutes(1);
    boolean unfolds;
    Path replayDirectory = Path.of("target", "counter-examples");

    /** Set if the class is a data structure, whose scenarios are to be generated. */
    @Nullable
    Declaration structure;

    /** The generated scenarios, for the bounds. */
    String generated = "";

    Plan(ClassLoader source, String scenario) {
        this.source = WeakenedClasses.asPropertySays(source);
        this.scenario = scenario;
    }

    /** The scenario, with its arguments if it has any. */
    String title() {
        return arguments.isEmpty() ? scenario : Names.simple(scenario) + "(" + String.join(", ", arguments) + ")";
    }

    /** The options that give the scenario a simulated disk, by their flags. */
    List<String> diskOptions() {
        return Stream.of(crashes ? CRASHES : "", ioFaults ? IO_FAULTS : "")
                .filter(flag -> !flag.isEmpty())
                .toList();
    }

    void setDiskOptions(List<String> flags) {
        crashes = flags.contains(CRASHES);
        ioFaults = flags.contains(IO_FAULTS);
    }

    /** A data structure's own steps are what its counter-example is about, wherever its class comes from. */
    Viewpoint viewpoint() {
        boolean hasInstance = calls.isEmpty() || calls.stream().anyMatch(MethodScenario::constructs);
        return new Viewpoint(source, scenario, hasInstance, unfolds || structure != null);
    }

    void useLateTimeouts() {
        lateTimeouts = true;
        flukes.put(Fluke.CLOCK_JUMP, 0); // a jump would be a timeout that came early
    }

    String describeBounds() {
        return (generated.isEmpty() ? "" : generated + "; ") + describeModel();
    }

    /** The bounds that hold for each execution. */
    String describeModel() {
        return "RC11; "
                + (preemptions.isPresent() ? "at most " + count(preemptions.getAsInt(), "preemption") + "; " : "")
                + count(Fluke.WAKE_UP, "spurious wake-up") + ", "
                + count(Fluke.WEAK_FAILURE, "spurious weak compare-and-set failure") + " and "
                + count(Fluke.CLOCK_JUMP, "clock jump") + " a thread"
                + (sample == null
                        ? ""
                        : "; " + count(sample.executions(), "random execution") + " sampled with seed " + sample.seed())
                + (lateTimeouts ? "; late timeouts" : "")
                + (allowedRaces.isEmpty() ? "" : "; races allowed on " + String.join(", ", allowedRaces))
                + (crashes ? "; crashes at any point, with sectors of 512 bytes" : "")
                + (ioFaults ? "; I/O faults, one an execution" : "")
                + (toleratesRaces ? "; races tolerated" : "")
                + (source instanceof WeakenedClasses weakened ? "; " + weakened.describe() : "")
                + alike.stream()
                        .map(names -> "; " + String.join(", ", names) + " alike")
                        .collect(Collectors.joining());
    }

    private String count(Fluke fluke, String noun) {
        return count(flukes.getOrDefault(fluke, 0), noun);
    }

    static String count(int count, String noun) {
        return count + " " + noun + (count == 1 ? "" : "s");
    }
}
