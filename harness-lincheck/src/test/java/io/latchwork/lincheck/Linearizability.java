package io.latchwork.lincheck;

import io.latchwork.kit.Checked;
import io.latchwork.kit.IncompleteCheck;
import io.latchwork.kit.Settings;
import io.latchwork.kit.Verdict;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.Stream;
import org.jetbrains.kotlinx.lincheck.Actor;
import org.jetbrains.kotlinx.lincheck.execution.ExecutionScenario;
import org.jetbrains.lincheck.LincheckAssertionError;
import org.jetbrains.lincheck.datastructures.ModelCheckingOptions;
import org.jetbrains.lincheck.datastructures.Options;
import org.jetbrains.lincheck.datastructures.StressOptions;

/**
 * Checks a class of operations against a specification that has methods of the same names.
 *
 * <p>A scenario is written {@code "increment read | ensure:2"}: a bar between threads, and a colon before an argument.
 * Small fixed scenarios find more than random ones, so a check names its own and then adds a few drawn from the run's
 * seed. Every scenario ends with one more operation that looks at the final state.
 */
public final class Linearizability {
    private final Class<?> operations;
    private final Class<?> specification;
    private final String finalLook;
    private final List<String> scenarios = new ArrayList<>();

    public Linearizability(Class<?> operations, Class<?> specification, String finalLook) {
        this.operations = operations;
        this.specification = specification;
        this.finalLook = finalLook;
    }

    public Linearizability scenarios(String... fixed) {
        scenarios.addAll(List.of(fixed));
        return this;
    }

    /** Adds scenarios of three threads with two operations each, drawn from the operations used so far. */
    public Linearizability plusRandom(int count) {
        List<String> calls = scenarios.stream()
                .flatMap(scenario -> Stream.of(scenario.split("[ |]+")))
                .distinct()
                .toList();
        Random random = new Random(Settings.seed());
        for (int left = Settings.bound(count, 5 * count); left > 0; left--) {
            Object[] drawn =
                    random.ints(6, 0, calls.size()).mapToObj(calls::get).toArray();
            scenarios.add(String.format("%s %s | %s %s | %s %s", drawn));
        }
        return this;
    }

    /** Explores up to this many interleavings of each scenario, under sequential consistency. */
    public void modelCheck(int interleavings) {
        BlindSpots.refuseInLibrary();
        run(new ModelCheckingOptions().invocationsPerIteration(scaled(interleavings)), "interleavings");
    }

    /** Runs each scenario this many times on real threads. */
    public void stress(int runs) {
        run(new StressOptions().invocationsPerIteration(scaled(runs)), "stress runs");
    }

    private static int scaled(int count) {
        return Settings.bound(count, 10 * count);
    }

    private void run(Options<?, ?> options, String unit) {
        options.iterations(0);
        options.sequentialSpecification(specification);
        options.verifier(CountingVerifier.class);
        options.minimizeFailedScenario(false);
        List<ExecutionScenario> parsed = scenarios.stream().map(this::parse).toList();
        parsed.forEach(options::addCustomScenario);
        CountingVerifier.EXECUTIONS.set(0);
        try {
            options.check(operations);
        } catch (LincheckAssertionError failure) {
            String report = failure.getMessage().strip();
            String kind = report.startsWith("= Invalid execution results")
                    ? "a wrong result"
                    : report.lines().findFirst().orElseThrow().replace("=", "").strip();
            throw new AssertionError(kind + "\n" + report);
        } catch (RuntimeException crash) {
            throw new IncompleteCheck("Lincheck crashed: " + crash, crash);
        }
        long executions = CountingVerifier.EXECUTIONS.get();
        if (executions < parsed.size() || parsed.isEmpty()) {
            throw new IncompleteCheck("Lincheck verified only " + executions + " executions", null);
        }
        int threads =
                parsed.stream().mapToInt(ExecutionScenario::getNThreads).max().orElseThrow();
        Checked.within(
                Verdict.SAMPLED,
                String.format(
                        Locale.ROOT,
                        "%,d %s of %d scenarios, up to %d threads, seed %d",
                        executions,
                        unit,
                        parsed.size(),
                        threads,
                        Settings.seed()));
    }

    private ExecutionScenario parse(String scenario) {
        List<List<Actor>> threads =
                Stream.of(scenario.split("\\|")).map(this::actors).toList();
        return new ExecutionScenario(List.of(), threads, actors(finalLook), null);
    }

    private List<Actor> actors(String calls) {
        return Stream.of(calls.strip().split(" +")).map(this::actor).toList();
    }

    private Actor actor(String call) {
        List<String> parts = List.of(call.split(":"));
        Method method = Stream.of(operations.getMethods())
                .filter(candidate ->
                        candidate.getName().equals(parts.get(0)) && !Modifier.isStatic(candidate.getModifiers()))
                .findFirst()
                .orElseThrow(() -> new IncompleteCheck(operations.getName() + " has no operation " + call, null));
        return new Actor(method, parts.stream().skip(1).map(Integer::valueOf).toList());
    }
}
