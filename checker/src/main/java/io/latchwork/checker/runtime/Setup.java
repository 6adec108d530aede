package io.latchwork.checker.runtime;

import io.latchwork.checker.program.HandleTable;
import io.latchwork.checker.program.Program;
import io.latchwork.checker.step.Fact;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/** What all the runs of one round of a search have in common. Several workers use it at once. */
public final class Setup {
    /** Makes an instance of the scenario, calls it and returns the outcome. */
    @FunctionalInterface
    public interface Scenario {
        String call() throws Throwable;
    }

    /**
     * How the Java is to be run.
     *
     * @param lateTimeouts whether a timed wait expires only when nothing else can happen
     * @param runsAhead whether the search tends to stay with the running thread, so that guessing its moves pays
     * @param systemProperties a copy, so that other threads of this JVM cannot make one execution differ from the next
     */
    public record Manner(boolean lateTimeouts, boolean runsAhead, Map<String, String> systemProperties) {
        /** Takes the system properties as they are now. */
        public Manner(boolean lateTimeouts, boolean runsAhead) {
            this(lateTimeouts, runsAhead, systemPropertiesNow());
        }
    }

    public final Manner manner;
    final Set<String> racy;
    final Program program;
    final HandleTable handles;
    final Scenario scenario;
    final Set<Fact> facts;
    final boolean anyInterrupts;
    final Words words;

    /** Whether some execution has drawn a random number or an identity hash code. */
    public volatile boolean usedRandomness;

    public final Deadlines deadlines = new Deadlines();

    // The phases of bounded spins that have been folded, and those that have had a turn that could not be.
    final Set<Long> folded = ConcurrentHashMap.newKeySet();
    final Set<Long> notFoldable = ConcurrentHashMap.newKeySet();

    public Setup(Program program, HandleTable handles, Scenario scenario, Set<Fact> facts, Manner manner) {
        this.manner = manner;
        this.racy = Fact.subjects(facts, Fact.Kind.RACY);
        this.program = program;
        this.handles = handles;
        this.scenario = scenario;
        this.facts = Set.copyOf(facts);
        this.words = new Words(facts);
        this.anyInterrupts = facts.contains(Fact.of(Fact.Kind.INTERRUPTS));
    }

    /** For other code of the same classes, such as a recovery. */
    public Setup running(Scenario other) {
        return new Setup(
                program, handles, other, facts, new Manner(manner.lateTimeouts, true, manner.systemProperties));
    }

    /** The loops that were folded although their turns proved not to be alike. The round counts only if there is none. */
    public List<Fact> wronglyFolded() {
        return folded.stream()
                .filter(notFoldable::contains)
                .map(Setup::unfolded)
                .toList();
    }

    private static Map<String, String> systemPropertiesNow() {
        Properties now = (Properties) System.getProperties().clone();
        return now.stringPropertyNames().stream().collect(Collectors.toMap(name -> name, now::getProperty));
    }

    static Fact unfolded(long phase) {
        return new Fact(Fact.Kind.UNFOLDED_LOOP, Long.toHexString(phase));
    }
}
