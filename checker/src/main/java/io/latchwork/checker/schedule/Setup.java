package io.latchwork.checker.schedule;

import io.latchwork.checker.program.CheckedClass;
import io.latchwork.checker.program.HandleTable;
import io.latchwork.checker.program.Program;
import java.util.EnumMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;

/** What all the executions of one exploration have in common. */
public final class Setup {
    /** Makes an instance of the scenario, calls it and returns the outcome. */
    @FunctionalInterface
    public interface Scenario {
        String call() throws Throwable;
    }

    final Program program;
    final HandleTable handles;
    final Scenario scenario;
    final EnumMap<Request.Fluke, Integer> flukesPerThread;
    private final Set<String> sharingInitializers = new TreeSet<>();
    private final Set<String> intendedJdkRaces = new TreeSet<>();
    private final Set<String> contended = ConcurrentHashMap.newKeySet();

    public Setup(Program program, Scenario scenario, Map<Request.Fluke, Integer> flukesPerThread) {
        this.program = program;
        this.handles = new HandleTable(program);
        this.scenario = scenario;
        this.flukesPerThread = new EnumMap<>(flukesPerThread);
    }

    /** The classes whose initializers were found to touch shared state; see {@link Statics}. */
    public Set<String> sharingInitializers() {
        return sharingInitializers;
    }

    /** The fields of JDK classes that were found to race, as their authors meant them to. */
    public Set<String> intendedJdkRaces() {
        return intendedJdkRaces;
    }

    /** The kinds of cell that one started thread has written and another has used, in any execution so far. */
    public Set<String> contended() {
        return contended;
    }

    boolean initializerShares(CheckedClass type) {
        return !sharingInitializers.isEmpty() && sharingInitializers.contains(type.name());
    }
}
