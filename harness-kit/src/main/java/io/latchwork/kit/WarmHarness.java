package io.latchwork.kit;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import io.latchwork.kit.Answer.Outcome;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.platform.commons.annotation.Testable;
import org.junit.platform.commons.support.AnnotationSupport;
import org.junit.platform.commons.support.HierarchyTraversalMode;
import org.junit.platform.commons.support.ReflectionSupport;
import org.junit.platform.engine.DiscoverySelector;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.Launcher;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/**
 * Runs the checks of a {@link JUnitHarness} one at a time, on many builds of the library, in one JVM. Starting a JVM
 * takes a hundred times as long as most unit tests, which matters when there are thousands of mutants. It reads an
 * {@link Order} from each line of its input, and writes an {@link Answer} for it.
 */
public final class WarmHarness {
    private final Launcher launcher = LauncherFactory.create();
    private final ThreadWatch threads = new ThreadWatch();
    private final Map<String, LibraryLoader> loaders = new HashMap<>();

    private WarmHarness() {}

    public static void main(String[] arguments) throws IOException, InterruptedException {
        PrintStream answers = new PrintStream(System.out, true, UTF_8);
        System.setOut(System.err);
        BufferedReader orders = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        Gson gson = new Gson();
        // Checks may leave threads behind, which would keep the JVM alive and the command waiting.
        Thread.currentThread().setUncaughtExceptionHandler((thread, thrown) -> {
            System.err.println(thrown);
            Runtime.getRuntime().halt(1);
        });
        WarmHarness harness = new WarmHarness();
        for (String line = orders.readLine(); line != null; line = orders.readLine()) {
            answers.println(Answer.PREFIX + gson.toJson(harness.carryOut(gson.fromJson(line, Order.class))));
        }
        Runtime.getRuntime().halt(0);
    }

    private Answer carryOut(Order order) throws IOException, InterruptedException {
        LibraryLoader loader = loaders.get(order.library());
        if (loader == null || loader.version != order.version()) {
            loader = new LibraryLoader(Path.of(order.library()), order.version());
            loaders.put(order.library(), loader);
        }
        // Some checks start a JVM of their own.
        System.setProperty("java.class.path", loader.classPath());
        long start = System.nanoTime();
        AtomicReference<Answer> result = new AtomicReference<>(Answer.of(Outcome.INCOMPLETE, "the check did not run"));
        Optional<Outcome> hang = threads.run(
                () -> result.set(order.name().equals(Order.LIST) ? list(order) : run(order)), loader, order);
        Answer answer = hang.map(how -> Answer.of(how, describe(how, order))).orElseGet(result::get);
        double seconds = (System.nanoTime() - start) / 1e9;
        boolean clean = answer.outcome() == Outcome.PASSED || answer.outcome() == Outcome.SKIPPED;
        if (!clean) {
            // The static state of its classes may be half changed.
            loaders.remove(order.library());
            ProcessHandle.current().descendants().forEach(ProcessHandle::destroyForcibly);
        }
        boolean reusable =
                answer.outcome() != Outcome.BUSY && answer.outcome() != Outcome.INCOMPLETE && threads.settle(!clean);
        return answer.after(seconds, !reusable);
    }

    private static String describe(Outcome hang, Order order) {
        return hang == Outcome.ASLEEP
                ? "it hangs, with every thread asleep for " + Math.round(order.sleepSeconds()) + " s"
                : "it hangs, with no result after " + Math.round(order.workSeconds()) + " s of work";
    }

    private Answer list(Order order) {
        Request all = new Request(Path.of(""), order.key(), List.of());
        TestPlan plan = JUnitHarness.discover(launcher, all);
        Map<String, String> classes = new LinkedHashMap<>();
        for (TestIdentifier engine : plan.getRoots()) {
            for (TestIdentifier test : plan.getDescendants(engine)) {
                if (test.getSource().orElse(null) instanceof MethodSource method) {
                    classes.put(JUnitHarness.nameOf(test.getSource()).orElseThrow(), method.getClassName());
                }
            }
        }
        return new Answer(Outcome.PASSED, "", 0, classes, false);
    }

    private Answer run(Order order) {
        List<Event> events = new ArrayList<>();
        launcher.execute(
                LauncherDiscoveryRequestBuilder.request()
                        .selectors(select(order))
                        .build(),
                new JUnitHarness(events::add));
        return events.stream()
                .filter(event -> event.kind() == Event.Kind.FINISHED || event.kind() == Event.Kind.NOT_CHECKED)
                .max(Comparator.comparing(Event::verdict, Comparator.nullsFirst(Comparator.naturalOrder())))
                .map(worst -> Answer.of(outcomeOf(worst), worst.bounds()))
                .orElse(Answer.of(Outcome.INCOMPLETE, "there is no such check"));
    }

    private static Outcome outcomeOf(Event event) {
        if (event.kind() == Event.Kind.NOT_CHECKED) {
            return Outcome.SKIPPED;
        }
        Verdict verdict = Objects.requireNonNull(event.verdict());
        return verdict.passed() ? Outcome.PASSED : verdict == Verdict.FAILED ? Outcome.FAILED : Outcome.INCOMPLETE;
    }

    /** Loads no more classes than it must, since each build loads them again. */
    private static List<DiscoverySelector> select(Order order) {
        String home = new Request(Path.of(""), order.key(), List.of()).packageName();
        int dot = order.name().indexOf('.');
        String method = order.name().substring(dot + 1);
        List<Class<?>> types = dot < 0
                ? ReflectionSupport.findAllClassesInPackage(home, type -> true, name -> name.endsWith("Check"))
                : ReflectionSupport.tryToLoadClass(home + "." + order.name().substring(0, dot)).toOptional().stream()
                        .toList();
        List<DiscoverySelector> selectors = new ArrayList<>();
        for (Class<?> type : types.stream().distinct().toList()) {
            ReflectionSupport.findMethods(
                            type,
                            found -> found.getName().equals(method)
                                    && AnnotationSupport.isAnnotated(found, Testable.class),
                            HierarchyTraversalMode.TOP_DOWN)
                    .forEach(found -> selectors.add(DiscoverySelectors.selectMethod(type, found)));
        }
        return selectors;
    }
}
