package io.latchwork.checker.reductions;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.checker.Checker;
import io.latchwork.checker.Javac;
import io.latchwork.checker.Result;
import java.io.IOException;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A loop whose counter is a local may be folded. The same loop with its counter in an array is run turn by turn. */
class BoundedSpinsTest {
    private static final long SEED = Long.getLong("latchwork.seed", 1);
    private static final int PROGRAMS = Integer.getInteger("latchwork.programs", 120);

    private static final String SCENARIO = """
            public class NAME implements java.util.concurrent.Callable<String> {
                volatile int x, y;
                int work;
                String spin() { DECLARE LOOP }
                public String call() throws Exception {
                    Thread writer = new Thread(() -> { WRITES });
                    writer.start();
                    String result = spin();
                    writer.join();
                    return result + " " + work;
                }
            }""";

    private static final List<String> LOOPS = List.of(
            "for (; C < 3; C++) { int v = READ; BODY } return \"out\";",
            "while (true) { int v = READ; BODY if (++C > 3) return \"out \" + v; }",
            "while (true) { int v = READ; if (C++ > 2) return \"out \" + v; BODY }",
            "do { int v = READ; BODY } while (++C < 3); return \"out\";",
            "while (true) { int v = READ; BODY if (C < 2) { C++; Thread.onSpinWait(); }"
                    + " else if (C < 4) { C++; Thread.yield(); } else return \"out \" + v; }",
            "for (; C < 3; C++) { int v = READ; if (v == 2) break; BODY } return \"after \" + (C < 2);",
            "while (true) { int v = READ; if (v == 1 && C == 2) return \"exactly\"; BODY if (++C > 3) return \"out\"; }");

    private static final List<String> READS = List.of("x", "x", "x + y", "x - x", "y * 2 + x");
    private static final List<String> BODIES = List.of(
            "",
            "if (v == 1) return \"one\";",
            "if (v == 2) return \"two \" + y;",
            "if (v == 1) work++;",
            "if (v == 0) y = 1;",
            "if (v != 0 && y == 1) return \"both\";");
    private static final List<String> WRITES =
            List.of("x = 1;", "x = 1; x = 2;", "x = 1; y = 1;", "y = 1; x = 1; x = 0;", "x = 2; x = 1; x = 0;");

    @TempDir
    Path directory;

    @Test
    void foldingLosesNoOutcomeAndAddsNone() throws IOException {
        Random random = new Random(SEED);
        Map<String, String> sources = new HashMap<>();
        for (int i = 0; i < PROGRAMS; i++) {
            String loop = LOOPS.get(i % LOOPS.size())
                    .replace("READ", pick(random, READS))
                    .replace("BODY", pick(random, BODIES));
            String writes = pick(random, WRITES);
            add(sources, "Local" + i, "int c = 0;", loop.replace("C", "c"), writes);
            add(sources, "Kept" + i, "int[] c = {0};", loop.replace("C", "c[0]"), writes);
        }
        int smaller = 0;
        try (URLClassLoader classes = Javac.compile(directory, sources)) {
            for (int i = 0; i < PROGRAMS; i++) {
                Result folded = Checker.of(classes, "Local" + i).verify();
                Result whole = Checker.of(classes, "Kept" + i).verify();
                assertEquals(whole.outcomes(), folded.outcomes(), "seed " + SEED + ":\n" + sources.get("Local" + i));
                smaller += folded.executions() < whole.executions() ? 1 : 0;
            }
        }
        assertTrue(smaller > PROGRAMS / 10, "only " + smaller + " loops were folded");
    }

    @Test
    void theBoundOfASpinDoesNotChangeTheSearch() throws IOException {
        String loop =
                "while (true) { if (x == 3) return \"seen\"; if (c++ < LIMIT) Thread.onSpinWait(); else return \"out\"; }";
        Map<String, String> sources = new HashMap<>();
        add(sources, "Few", "int c = 0;", loop.replace("LIMIT", "2"), "x = 1; x = 2; x = 3;");
        add(sources, "Many", "int c = 0;", loop.replace("LIMIT", "100000"), "x = 1; x = 2; x = 3;");
        try (URLClassLoader classes = Javac.compile(directory, sources)) {
            assertEquals(4, Checker.of(classes, "Few").verify().executions());
            assertEquals(4, Checker.of(classes, "Many").verify().executions());
        }
    }

    private static void add(Map<String, String> sources, String name, String declaration, String loop, String writes) {
        sources.put(
                name,
                SCENARIO.replace("NAME", name)
                        .replace("DECLARE", declaration)
                        .replace("LOOP", loop)
                        .replace("WRITES", writes));
    }

    private static String pick(Random random, List<String> items) {
        return items.get(random.nextInt(items.size()));
    }
}
