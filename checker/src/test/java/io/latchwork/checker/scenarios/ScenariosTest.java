package io.latchwork.checker.scenarios;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.checker.Checker;
import io.latchwork.checker.Result;
import io.latchwork.checker.Verdict;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Explores each scenario that has an {@link Expect}, in full and within a bound, and replays each failure. */
class ScenariosTest {
    @TempDir
    Path directory;

    @TestFactory
    Stream<DynamicTest> bugsOfAQueuedLock() {
        return testsOf(QueuedLock.class);
    }

    @TestFactory
    Stream<DynamicTest> textbookPairs() {
        return testsOf(Textbook.class);
    }

    @TestFactory
    Stream<DynamicTest> blocking() {
        return testsOf(Blocking.class);
    }

    @TestFactory
    Stream<DynamicTest> synchronizers() {
        return testsOf(Synchronizers.class);
    }

    @TestFactory
    Stream<DynamicTest> threads() {
        return testsOf(Threads.class);
    }

    @TestFactory
    Stream<DynamicTest> loopsAndTime() {
        return Stream.of(Loops.class, Progression.class).flatMap(this::testsOf);
    }

    @TestFactory
    Stream<DynamicTest> ordering() {
        return testsOf(Ordering.class);
    }

    @TestFactory
    Stream<DynamicTest> language() {
        return testsOf(Language.class);
    }

    @TestFactory
    Stream<DynamicTest> library() {
        return testsOf(Library.class);
    }

    @TestFactory
    Stream<DynamicTest> whatIsNotRewritten() {
        return Stream.of(RealCode.class, JdkRaces.class, Jvm.class).flatMap(this::testsOf);
    }

    @TestFactory
    Stream<DynamicTest> toleratedRaces() {
        return testsOf(ToleratedRaces.class);
    }

    @TestFactory
    Stream<DynamicTest> lateTimeouts() {
        return testsOf(LateTimeouts.class);
    }

    @TestFactory
    Stream<DynamicTest> otherWaysToShare() {
        return testsOf(OtherWaysToShare.class);
    }

    @TestFactory
    Stream<DynamicTest> keptInitializers() {
        return testsOf(KeptInitializers.class);
    }

    private Stream<DynamicTest> testsOf(Class<?> group) {
        return Arrays.stream(group.getClasses())
                .sorted(Comparator.comparing(Class::getName))
                .flatMap(scenario -> {
                    Expect[] expectations = scenario.getAnnotationsByType(Expect.class);
                    assertNotEquals(0, expectations.length, scenario + " expects nothing");
                    return Arrays.stream(expectations)
                            .map(expect -> DynamicTest.dynamicTest(
                                    scenario.getSimpleName() + " " + expect.when(), () -> check(scenario, expect)));
                });
    }

    private void check(Class<?> scenario, Expect expect) {
        Checker checker = Checker.of(scenario.getClassLoader(), scenario.getName())
                .saveIn(directory)
                .budget(Duration.ofSeconds(40));
        if (!expect.when().isEmpty()) {
            checker.arguments(expect.when());
        }
        if (!expect.allowRace().isEmpty()) {
            checker.allowRace(expect.allowRace());
        }
        if (expect.toleratesRaces()) {
            checker.tolerateRaces();
        }
        if (expect.lateTimeouts()) {
            checker.lateTimeouts();
        }
        Result result = checker.explore();
        String report = expect.when() + ": " + result;
        assertEquals(expect.verdict(), result.verdict(), report);
        if (expect.outcomes().length > 0) {
            assertEquals(new TreeSet<>(Set.of(expect.outcomes())), result.outcomes(), report);
        }
        for (String text : expect.says()) {
            assertTrue(report.contains(text), () -> "no \"" + text + "\" in " + report);
        }
        if (result.verdict() == Verdict.FAILED) {
            Result replayed = Checker.replay(result.replayFile().orElseThrow());
            assertEquals(result.counterExample(), replayed.counterExample(), replayed::toString);
        }
        if (result.verdict() != Verdict.INCOMPLETE && !expect.needsEndlessPreemptions()) {
            // The bounded search shares none of the reduction, so each is a check on the other.
            Result bounded = checker.preemptions(3).explore();
            assertEquals(
                    result.verdict().passed() ? Verdict.BOUNDED : Verdict.FAILED, bounded.verdict(), bounded::toString);
            if (bounded.verdict().passed()) {
                assertEquals(result.outcomes(), bounded.outcomes(), report);
            }
        }
    }
}
