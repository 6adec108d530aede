package io.latchwork.checker.litmus;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.checker.Checker;
import io.latchwork.checker.Javac;
import io.latchwork.checker.Result;
import io.latchwork.checker.Verdict;
import io.latchwork.checker.litmus.Litmus.Instruction;
import java.io.IOException;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The memory model and the search, through compiled Java, against herd7 and against a naive search. */
class LitmusTest {
    private static final long SEED = Long.getLong("latchwork.seed", 1);
    private static final int RANDOM_PROGRAMS = Integer.getInteger("latchwork.programs", 150);

    @TempDir
    Path directory;

    @Test
    void outcomesEqualThoseOfHerd7() throws IOException {
        List<Litmus.Known> suite = Litmus.suite();
        assertEquals(309, suite.size());
        try (URLClassLoader classes =
                compile(suite.stream().map(Litmus.Known::program).toList())) {
            for (int i = 0; i < suite.size(); i++) {
                Result result = Checker.of(classes, "Litmus" + i).verify();
                assertEquals(Verdict.COMPLETE, result.verdict());
                assertEquals(
                        suite.get(i).rc11(),
                        result.outcomes(),
                        suite.get(i).program().name());
            }
        }
    }

    @Test
    void theNaiveSearchAgreesWithHerd7Too() throws IOException {
        for (Litmus.Known known : Litmus.suite()) {
            assertEquals(
                    known.rc11(),
                    new NaiveSearch(known.program()).outcomes,
                    known.program().name());
        }
    }

    @Test
    void reducedSearchBuildsEachGraphOfTheNaiveOneExactlyOnce() throws IOException {
        Random random = new Random(SEED);
        List<Litmus> programs = IntStream.range(0, RANDOM_PROGRAMS)
                .mapToObj(i -> randomProgram(random))
                .toList();
        try (URLClassLoader classes = compile(programs)) {
            for (int i = 0; i < programs.size(); i++) {
                NaiveSearch naive = new NaiveSearch(programs.get(i));
                Result reduced = Checker.of(classes, "Litmus" + i).verify();
                String which = "seed " + SEED + ": " + programs.get(i).threads();
                assertEquals(naive.outcomes, reduced.outcomes(), which);
                assertEquals(naive.consistentGraphs, reduced.executions(), which);
            }
        }
    }

    @Test
    void generousPreemptionBoundFindsEveryInterleavingAndNothingForbidden() throws IOException {
        List<Litmus.Known> suite = Litmus.suite();
        try (URLClassLoader classes =
                compile(suite.stream().map(Litmus.Known::program).toList())) {
            for (int i = 0; i < suite.size(); i += 3) {
                Result result = Checker.of(classes, "Litmus" + i).preemptions(8).verify();
                String name = suite.get(i).program().name();
                assertEquals(Verdict.BOUNDED, result.verdict());
                assertTrue(result.outcomes().containsAll(suite.get(i).sc()), name);
                assertTrue(suite.get(i).rc11().containsAll(result.outcomes()), name);
            }
        }
    }

    /** Plain accesses differ from opaque ones only where a thread uses one variable twice. */
    @Test
    void toleratedRacesHaveTheOutcomesOfOpaqueAccessesAndAtMostSomeIncoherentOnes() throws IOException {
        List<Litmus.Known> suite = Litmus.suite().stream()
                .filter(known -> known.program().threads().toString().contains("Opaque"))
                .toList();
        Map<String, String> sources = new HashMap<>();
        for (int i = 0; i < suite.size(); i++) {
            sources.put(
                    "Litmus" + i, suite.get(i).program().toJava("Litmus" + i).replace("Opaque(", "("));
        }
        int incoherent = 0;
        try (URLClassLoader classes = Javac.compile(directory, sources)) {
            for (int i = 0; i < suite.size(); i++) {
                Litmus program = suite.get(i).program();
                Set<String> outcomes = Checker.of(classes, "Litmus" + i)
                        .tolerateRaces()
                        .verify()
                        .outcomes();
                assertTrue(outcomes.containsAll(suite.get(i).rc11()), program.name());
                if (!outcomes.equals(suite.get(i).rc11())) {
                    incoherent++;
                    assertTrue(program.threads().stream().anyMatch(LitmusTest::usesAVariableTwice), program.name());
                }
            }
        }
        assertTrue(incoherent > 0);
    }

    private static boolean usesAVariableTwice(List<Instruction> thread) {
        List<String> used = thread.stream()
                .map(Instruction::location)
                .filter(Objects::nonNull)
                .toList();
        return Set.copyOf(used).size() < used.size();
    }

    private URLClassLoader compile(List<Litmus> programs) throws IOException {
        Map<String, String> sources = new HashMap<>();
        for (int i = 0; i < programs.size(); i++) {
            sources.put("Litmus" + i, programs.get(i).toJava("Litmus" + i));
        }
        return Javac.compile(directory, sources);
    }

    private static Litmus randomProgram(Random random) {
        List<String> locations = List.of("x", "y", "z").subList(0, 1 + (random.nextInt(5) + 1) / 2);
        int threadCount = 2 + random.nextInt(3);
        int volatilePercent = random.nextInt(80);
        List<List<Instruction>> threads = new ArrayList<>();
        List<String> observed = new ArrayList<>();
        for (int thread = 0; thread < threadCount; thread++) {
            List<Instruction> steps = new ArrayList<>();
            for (int left = (threadCount == 2 ? 3 : 1) + random.nextInt(threadCount == 3 ? 3 : 2); left > 0; left--) {
                String location = pick(random, locations);
                boolean strong = random.nextInt(100) < volatilePercent;
                String update = strong ? "" : pick(random, List.of("Acquire", "Release"));
                String read = "r" + observed.size() + "=" + location;
                int value = 1 + random.nextInt(3);
                Instruction step = Instruction.parse(
                        switch (random.nextInt(10)) {
                            case 0, 1, 2 ->
                                read + ".get" + (strong ? "Volatile" : pick(random, List.of("Opaque", "Acquire")))
                                        + "()";
                            case 3, 4, 5 ->
                                location + ".set" + (strong ? "Volatile" : pick(random, List.of("Opaque", "Release")))
                                        + "(" + value + ")";
                            case 6 -> read + ".getAndAdd" + update + "(" + value + ")";
                            case 7 ->
                                read + ".compareAndExchange" + update + "(" + random.nextInt(3) + "," + value + ")";
                            default -> pick(random, List.of("full", "full", "acquire", "release")) + "Fence()";
                        });
                steps.add(step);
                if (step.register() != null) {
                    observed.add(step.register());
                }
            }
            threads.add(steps);
        }
        observed.addAll(locations);
        return new Litmus("random", threads, observed);
    }

    private static String pick(Random random, List<String> items) {
        return items.get(random.nextInt(items.size()));
    }
}
