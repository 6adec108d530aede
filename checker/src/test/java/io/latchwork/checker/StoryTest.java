package io.latchwork.checker;

import static io.latchwork.checker.Threads.together;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Counter-examples are in the user's terms. */
class StoryTest {
    private static final Node SHARED = new Node();

    @TempDir
    Path directory;

    private static final class Node {
        final boolean[] flags = new boolean[2];
        final AtomicIntegerArray counts = new AtomicIntegerArray(2);
        volatile Node next;
    }

    @SuppressWarnings("serial")
    private static final class Computed extends RuntimeException {
        private final int code;

        Computed(int code) {
            this.code = code;
        }

        @Override
        public String getMessage() {
            return "code " + code;
        }
    }

    private static void touch(Node node) {
        node.counts.incrementAndGet(1);
        node.flags[1] = true;
    }

    private static void loseAnUpdate() {
        Map<String, Integer> map = new ConcurrentHashMap<>(Map.of("key", 0));
        Threads.Body add = () -> map.put("key", map.get("key") + 1);
        together(add, add);
        assert map.get("key") == 2;
    }

    private static int recurse(int depth) {
        if (depth == 7) {
            throw new Computed(depth);
        }
        return depth == 0 ? 0 : recurse(depth - 1) + 1;
    }

    @Test
    void aVariableHasTheNameByWhichItIsReached() {
        assertEquals(List.of("node.counts[1]", "node.flags[1]"), variables(() -> {
            Node node = new Node();
            together(() -> touch(node), () -> touch(node));
        }));
        assertEquals(
                List.of("StoryTest.SHARED.counts[1]", "StoryTest.SHARED.flags[1]"),
                variables(() -> together(() -> touch(SHARED), () -> touch(SHARED))));
    }

    @Test
    void aVariableThatChangesGivesNoName() {
        List<String> variables = variables(() -> {
            Node head = new Node();
            head.next = new Node();
            together(() -> head.next = new Node(), () -> touch(head.next), () -> touch(head.next));
        });
        assertTrue(variables.stream().anyMatch(name -> name.matches("Node#\\d\\.flags\\[1]")), variables::toString);
    }

    @Test
    void theStepsInsideALibraryAreFoldedUntilAskedFor() {
        Checker checker = Checker.of(StoryTest::loseAnUpdate);
        CounterExample folded = story(checker);
        assertTrue(folded.toString().contains("call ConcurrentHashMap.put"), folded::toString);
        assertFalse(folded.toString().contains("(volatile)"), folded::toString);
        assertTrue(folded.steps().stream().allMatch(step -> step.source().startsWith("StoryTest.java:")));

        CounterExample unfolded = story(checker.unfold());
        assertTrue(unfolded.toString().contains(".val = 1 (volatile)"), unfolded::toString);
        assertFalse(unfolded.toString().contains("call "), unfolded::toString);
    }

    @Test
    void anExceptionHasItsCausesAndTheScenariosOwnLine() {
        List<String> details = story(Checker.of(() -> {
                    try {
                        recurse(37);
                    } catch (Computed e) {
                        throw new IllegalStateException("outer", e);
                    }
                }))
                .details()
                .stream()
                .map(line -> line.replaceAll("io.latchwork.checker.|\\$\\p{XDigit}+\\$\\d|:\\d+", ""))
                .toList();
        String scenario = "at StoryTest.lambda$anExceptionHasItsCausesAndTheScenariosOwnLine(StoryTest.java)";
        String recursion = "at StoryTest.recurse(StoryTest.java)";
        assertEquals(
                List.of(
                        scenario,
                        "Caused by: StoryTest$Computed: code 7",
                        recursion,
                        recursion,
                        "... 29 more",
                        scenario),
                details);
    }

    @Test
    void anExecutionIsShortenedToFewSwitches() {
        CounterExample story = story(Checker.of(() -> {
            AtomicInteger count = new AtomicInteger();
            Threads.Body add = () -> {
                for (int i = 0; i < 3; i++) {
                    count.set(count.get() + 1);
                }
            };
            together(add, add, add);
            assert count.get() > 3;
        }));
        // Into the first thread, through the other two, back to the first, and back to main.
        assertEquals(5, Shortening.difficulty(story), story::toString);
    }

    private List<String> variables(Scenario scenario) {
        return story(Checker.of(scenario)).steps().stream()
                .filter(step -> !step.mode().isEmpty())
                .map(CounterExample.Step::location)
                .distinct()
                .toList();
    }

    private CounterExample story(Checker checker) {
        return checker.saveIn(directory).explore().counterExample().orElseThrow();
    }
}
