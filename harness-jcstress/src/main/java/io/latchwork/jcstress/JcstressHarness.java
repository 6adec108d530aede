package io.latchwork.jcstress;

import io.latchwork.kit.Event;
import io.latchwork.kit.JsonLines;
import io.latchwork.kit.Request;
import io.latchwork.kit.Settings;
import io.latchwork.kit.Verdict;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.openjdk.jcstress.Main;
import org.openjdk.jcstress.infra.Status;
import org.openjdk.jcstress.infra.collectors.DiskReadCollector;
import org.openjdk.jcstress.infra.collectors.TestResult;
import org.openjdk.jcstress.infra.grading.GradingResult;
import org.openjdk.jcstress.infra.grading.ReportUtils;
import org.openjdk.jcstress.infra.runners.TestList;

/** Runs the JCStress tests in a key's package, in the working directory. A check takes its test's simple name. */
public final class JcstressHarness {
    private static final String SHUFFLE_THE_COMPILER =
            "-XX:+UnlockDiagnosticVMOptions -XX:+StressLCM -XX:+StressGCM -XX:+StressIGVN -XX:+StressCCP";

    private JcstressHarness() {}

    public static void main(String[] arguments) throws IOException, InterruptedException, ClassNotFoundException {
        Request request = Request.parse(arguments);
        JsonLines<Event> events = request.events();
        int cores = Runtime.getRuntime().availableProcessors();
        List<String> runnable = new ArrayList<>();
        for (String test : TestList.tests().stream().sorted().toList()) {
            if (test.startsWith(request.packageName() + ".") && request.includes(nameOf(test))) {
                int actors = TestList.getInfo(test).threads();
                if (actors > cores) {
                    events.append(Event.notChecked(
                            nameOf(test), "it has " + actors + " actors, and there are " + cores + " cores"));
                } else {
                    events.append(Event.planned(nameOf(test)));
                    runnable.add(test);
                }
            }
        }
        if (runnable.isEmpty()) {
            return;
        }
        runnable.forEach(test -> events.append(Event.started(nameOf(test))));
        List<TestResult> results = run(runnable);
        for (String test : runnable) {
            events.append(judge(
                    test,
                    results.stream()
                            .filter(result -> result.getName().equals(test))
                            .toList()));
        }
    }

    private static List<TestResult> run(List<String> tests)
            throws IOException, InterruptedException, ClassNotFoundException {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName(),
                "-t",
                tests.stream().map(Pattern::quote).collect(Collectors.joining("|", "^(", ")$"))));
        command.addAll(
                Settings.deep()
                        ? List.of("-m", "quick")
                        : List.of(
                                "-m",
                                "quick",
                                "-iters",
                                "1",
                                "-time",
                                "300",
                                "-sc",
                                "false",
                                "-jvmArgs",
                                SHUFFLE_THE_COMPILER));
        // An actor that never returns hangs JCStress for good; the command's budget ends that.
        new ProcessBuilder(command).inheritIO().start().waitFor();

        List<TestResult> results = new ArrayList<>();
        try (Stream<Path> files = Files.list(Path.of("."))) {
            for (Path file :
                    files.filter(file -> file.toString().endsWith(".bin.gz")).toList()) {
                DiskReadCollector reader = new DiskReadCollector(file.toString(), results::add);
                reader.dump();
                reader.close();
            }
        }
        return results;
    }

    private static Event judge(String test, List<TestResult> forks) {
        String name = nameOf(test);
        if (forks.isEmpty()) {
            return Event.finished(name, Verdict.INCOMPLETE, "JCStress did not run it", "");
        }
        TestResult merged = ReportUtils.mergedByName(forks).get(0);
        String outcomes = merged.grading().gradingResults.values().stream()
                .map(JcstressHarness::describe)
                .collect(Collectors.joining("\n"));
        if (!merged.grading().isPassed && merged.getTotalCount() > 0) {
            return Event.finished(name, Verdict.FAILED, "a forbidden outcome was seen", outcomes);
        }
        for (TestResult fork : forks) {
            if (fork.status() != Status.NORMAL) {
                boolean actorThrew = fork.status() == Status.TEST_ERROR || fork.status() == Status.CHECK_TEST_ERROR;
                return Event.finished(
                        name,
                        actorThrew ? Verdict.FAILED : Verdict.INCOMPLETE,
                        actorThrew ? "an actor threw" : "JCStress reported " + fork.status(),
                        String.join("\n", fork.getMessages()));
            }
        }
        if (merged.getTotalCount() == 0) {
            return Event.finished(name, Verdict.INCOMPLETE, "JCStress took no samples", "");
        }
        String bounds = String.format(
                Locale.ROOT,
                "%,d runs of %d actors on %s",
                merged.getTotalCount(),
                TestList.getInfo(test).threads(),
                System.getProperty("os.arch"));
        return Event.finished(name, Verdict.SAMPLED, bounds, outcomes);
    }

    private static String describe(GradingResult outcome) {
        return String.format(
                Locale.ROOT, "%,13d  %-10s  %s: %s", outcome.count, outcome.expect, outcome.id, outcome.description);
    }

    private static String nameOf(String test) {
        return test.substring(test.lastIndexOf('.') + 1);
    }
}
