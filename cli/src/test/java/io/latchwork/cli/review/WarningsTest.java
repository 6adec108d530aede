package io.latchwork.cli.review;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.cli.library.Classes;
import io.latchwork.cli.library.Sources;
import io.latchwork.cli.run.InScratch;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class WarningsTest extends InScratch {
    private static final String NAME = "io/latchwork/lwlock/A";
    private static final String CHECK_FILE = "properties/src/test/java/io/latchwork/lwlock/ACheck.java";
    private static final String CHECKS = """
            @Property
            @Sampled(tries = 1_000, of = "histories")
            void first(int[] steps) {
                assertTrue(safe);
                scenarios("read | write");
            }
            @JCStressTest
            @Outcome(id = "0", desc = "The class is whole")
            static class Second {}
            """;
    private static final String CODE = """
            package io.latchwork.lwlock;
            import java.lang.invoke.VarHandle;
            public class A {
                static VarHandle handle;
                volatile int state;
                volatile int other;
                void publish() {
                    state = 1;
                    handle.setRelease(this, 2);
                    VarHandle.fullFence();
                }
                public static void main(String[] arguments) {
                    if (arguments.length == 0) {
                        throw new IllegalArgumentException();
                    }
                }
            }
            """;

    private static ChangedFile edit(String path, String before, String after) {
        return new ChangedFile(path, after.isEmpty(), before, after, only(before, after), only(after, before));
    }

    private static SortedMap<Integer, String> only(String text, String notIn) {
        SortedMap<Integer, String> lines = new TreeMap<>();
        text.lines().forEach(line -> lines.put(lines.size() + 1, line));
        lines.values().removeAll(notIn.lines().toList());
        return lines;
    }

    private static List<String> messages(List<Warning> warnings) {
        return warnings.stream().map(Warning::message).toList();
    }

    private static List<String> ofChecks(ChangedFile... files) {
        return messages(CheckWarnings.in(new Change("base", List.of(files))));
    }

    private static List<String> ofChecks(String from, String to) {
        return ofChecks(edit(CHECK_FILE, CHECKS, CHECKS.replace(from, to)));
    }

    private Classes compile(String code) throws Exception {
        return Sources.compile(scratch.newFolder(), Map.of(NAME, code));
    }

    private List<String> ofCode(String from, String to) throws Exception {
        String after = CODE.replace(from, to);
        return messages(
                new AccessWarnings(compile(CODE), compile(after)).in(edit(Classes.sourceOf(NAME), CODE, after)));
    }

    @Test
    void ofACheckThatIsRemovedButNotOfOneThatMoved() {
        assertEquals(List.of("removes the check first from ACheck.java"), ofChecks("@Property", "// @Property"));
        assertEquals(List.of("removes the check Second from ACheck.java"), ofChecks("@JCStressTest", ""));
        assertEquals(
                List.of("removes the check safety from checks.json"),
                ofChecks(edit("specs/src/main/promela/lwlock/checks.json", "[{\"name\": \"safety\"}]", "[]")));
        assertEquals(
                List.of(), ofChecks(edit(CHECK_FILE, CHECKS, ""), edit(CHECK_FILE.replace("ACh", "BCh"), "", CHECKS)));
    }

    @Test
    void ofALostAssertionScenarioOrKnownBug() {
        List<String> one = List.of("removes 1 of the assertions, goals or scenarios in ACheck.java");
        assertEquals(one, ofChecks("assertTrue(safe);", ""));
        assertEquals(one, ofChecks("\"read | write\"", ""));
        assertEquals(
                List.of("removes the known bug a.patch"),
                ofChecks(edit("algorithms/known-bugs/lwlock/a.patch", "", "")));
    }

    @Test
    void ofALowerBoundButNotOfAHigherOne() {
        assertTrue(ofChecks("1_000", "900").get(0).startsWith("may lower a bound at ACheck.java:2"));
        assertEquals(List.of(), ofChecks("1_000", "2000"));
    }

    @Test
    void ofAWeakerAccessButNotOfAStrongerOrAMovedOne() throws Exception {
        assertEquals(
                List.of("weakens an access at A.java:8: setRelease where the base had setVolatile of state"),
                ofCode("state = 1", "handle.setRelease(this, 1)"));
        assertEquals(
                List.of("weakens an access at A.java:9: setPlain where the base had setRelease"),
                ofCode("setRelease", "set"));
        assertEquals(List.of("makes the field other of A.java no longer volatile"), ofCode("volatile int o", "int o"));
        assertEquals(
                List.of("removes the fullFence that the base had at A.java:10"), ofCode("VarHandle.fullFence();", ""));
        assertEquals(List.of(), ofCode("setRelease", "setVolatile"));
        assertEquals(List.of(), ofCode("        ", "  "));
    }

    @Test
    void aCommentIsNoChangeOfCode() throws Exception {
        Classes base = compile(CODE);
        assertTrue(base.sameCode(Classes.sourceOf(NAME), compile("// A comment.\n" + CODE)));
        assertFalse(base.sameCode(Classes.sourceOf(NAME), compile(CODE.replace("state = 1", "state = 2"))));
    }
}
