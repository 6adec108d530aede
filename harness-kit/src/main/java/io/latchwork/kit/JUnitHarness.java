package io.latchwork.kit;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.platform.engine.FilterResult;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.TestSource;
import org.junit.platform.engine.TestTag;
import org.junit.platform.engine.discovery.ClassNameFilter;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.Launcher;
import org.junit.platform.launcher.PostDiscoveryFilter;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/**
 * Runs a harness that is written as JUnit or jqwik tests. A check is a test method of a class named {@code *Check} in
 * the key's package, and takes the method's name. One that is tagged {@code deep} runs only under {@code --deep} or by
 * name. The key's unit tests can run as checks too, under names such as {@code LWLockTest.downgrades}.
 */
public final class JUnitHarness implements TestExecutionListener {
    private static final TestTag ONLY_WHEN_DEEP = TestTag.create("deep");

    private final Consumer<Event> events;
    private @Nullable TestPlan plan;

    JUnitHarness(Consumer<Event> events) {
        this.events = events;
    }

    public static void main(String[] arguments) {
        Request request = Request.parse(arguments);
        run(request, request.events()::append);
        // A failed check may have left threads behind.
        System.exit(0);
    }

    static void run(Request request, Consumer<Event> events) {
        Launcher launcher = LauncherFactory.create();
        // Checks that are named run in the order of their names, so that the command can put the likeliest first.
        Stream<Request> parts = request.names().isEmpty()
                ? Stream.of(request)
                : request.names().stream()
                        .map(name -> name.toLowerCase(Locale.ROOT))
                        .distinct()
                        .map(name -> new Request(request.resultFile(), request.key(), List.of(name)));
        List<TestPlan> plans = parts.map(part -> discover(launcher, part)).toList();
        for (TestPlan plan : plans) {
            plan.getRoots().stream()
                    .flatMap(engine -> plan.getDescendants(engine).stream())
                    .forEach(
                            test -> nameOf(test.getSource()).map(Event::planned).ifPresent(events));
        }
        plans.forEach(plan -> launcher.execute(plan, new JUnitHarness(events)));
    }

    static TestPlan discover(Launcher launcher, Request request) {
        boolean named = !request.names().isEmpty();
        boolean unitTests = named ? isUnitTest(request.names().get(0)) : Boolean.getBoolean(Settings.UNIT_TESTS);
        PostDiscoveryFilter requested = test -> FilterResult.includedIf(nameOf(test.getSource())
                .map(name -> request.includes(name)
                        && (named || Settings.deep() || !test.getTags().contains(ONLY_WHEN_DEEP)))
                .orElse(true));
        return launcher.discover(LauncherDiscoveryRequestBuilder.request()
                .selectors(DiscoverySelectors.selectPackage(request.packageName()))
                .filters(ClassNameFilter.includeClassNamePatterns(unitTests ? ".*(Check|Test)" : ".*Check"), requested)
                .build());
    }

    @Override
    public void testPlanExecutionStarted(TestPlan started) {
        plan = started;
    }

    @Override
    public void executionStarted(TestIdentifier test) {
        Checked.take();
        Checked.takeTrace();
        nameOf(test.getSource()).map(Event::started).ifPresent(events);
    }

    @Override
    public void executionSkipped(TestIdentifier test, String reason) {
        // Of a class that is skipped, JUnit does not mention the methods.
        Stream.concat(Stream.of(test), Objects.requireNonNull(plan).getDescendants(test).stream())
                .flatMap(skipped -> nameOf(skipped.getSource()).stream())
                .map(name -> isUnitTest(name)
                        ? Event.notChecked(name, reason)
                        : Event.finished(name, Verdict.INCOMPLETE, "skipped: " + reason, ""))
                .forEach(events);
    }

    @Override
    public void executionFinished(TestIdentifier test, TestExecutionResult result) {
        Optional<String> name = nameOf(test.getSource());
        Throwable thrown = result.getThrowable().orElse(null);
        name.ifPresent(Executed::saveAs);
        if (name.filter(JUnitHarness::isUnitTest).isPresent()
                && result.getStatus() != TestExecutionResult.Status.FAILED) {
            events.accept(
                    thrown == null
                            ? Event.finished(name.get(), Verdict.SAMPLED, "a unit test", "")
                            : Event.notChecked(name.get(), headline(thrown)));
        } else if (thrown != null) {
            boolean toolFailed = name.isEmpty()
                    || result.getStatus() == TestExecutionResult.Status.ABORTED
                    || thrown instanceof IncompleteCheck
                    || (thrown instanceof LinkageError && !(thrown instanceof ExceptionInInitializerError))
                    || thrown instanceof OutOfMemoryError;
            events.accept(Event.finished(
                            name.orElse(test.getDisplayName()),
                            toolFailed ? Verdict.INCOMPLETE : Verdict.FAILED,
                            headline(thrown),
                            describe(thrown))
                    .withTrace(Checked.takeTrace()));
        } else if (name.isPresent()) {
            Checked.Claim claim = Checked.take();
            events.accept(
                    claim == null
                            ? Event.finished(name.get(), Verdict.INCOMPLETE, "it did not say what it covered", "")
                            : Event.finished(name.get(), claim.verdict(), claim.bounds(), ""));
        }
    }

    static Optional<String> nameOf(Optional<TestSource> source) {
        return source.filter(MethodSource.class::isInstance)
                .map(MethodSource.class::cast)
                .map(method -> {
                    String type = method.getClassName().replaceFirst(".*\\.", "");
                    return (type.endsWith("Test") ? type + "." : "") + method.getMethodName();
                });
    }

    private static boolean isUnitTest(String name) {
        return name.contains(".");
    }

    private static String headline(Throwable thrown) {
        @Nullable String message = thrown.getMessage();
        return (message == null || message.isBlank() ? thrown.toString() : message)
                .strip()
                .lines()
                .findFirst()
                .orElseThrow();
    }

    /** Returns the stack trace without the frames of the test tools, which would bury a counter-example. */
    private static String describe(Throwable thrown) {
        StringWriter trace = new StringWriter();
        thrown.printStackTrace(new PrintWriter(trace));
        return trace.toString()
                .lines()
                .skip(thrown instanceof AssertionError ? 1 : 0) // the headline has said it
                .filter(line -> !line.matches("\t+(at (?!.*io\\.latchwork\\.(?!kit)).*|\\.\\.\\. \\d+ more)"))
                .collect(Collectors.joining("\n"));
    }
}
