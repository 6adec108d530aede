package io.latchwork.cli.explore;

import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;

import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.reporting.ReportEntry;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** Runs a test class as Maven or an IDE would. */
final class JUnitRun implements TestExecutionListener {
    private final Map<String, String> said = new TreeMap<>();

    private JUnitRun() {}

    /** By test: the message that it failed with, the verdict that it passed with, or else "passed". */
    static Map<String, String> of(Class<?> test, Path saveIn) {
        JUnitRun run = new JUnitRun();
        LauncherFactory.create()
                .execute(
                        LauncherDiscoveryRequestBuilder.request()
                                .selectors(selectClass(test))
                                .configurationParameter("latchwork.saveIn", saveIn.toString())
                                .build(),
                        run);
        return run.said;
    }

    @Override
    public void reportingEntryPublished(TestIdentifier test, ReportEntry entry) {
        said.put(test.getDisplayName(), entry.getKeyValuePairs().get("verdict"));
    }

    @Override
    public void executionFinished(TestIdentifier test, TestExecutionResult result) {
        result.getThrowable().ifPresent(thrown -> said.put(test.getDisplayName(), thrown.getMessage()));
        if (test.isTest()) {
            said.putIfAbsent(test.getDisplayName(), "passed");
        }
    }
}
