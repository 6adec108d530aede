package io.latchwork.checker.realjvm;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.checker.Checker;
import io.latchwork.checker.CounterExample;
import io.latchwork.checker.Result;
import io.latchwork.checker.Verdict;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * The checker against an oracle that shares none of its assumptions. Random programs run many times on the real JVM,
 * and the checker must find every outcome that they show, down to the step at which each thread hangs.
 */
class RealJvmTest {
    private static final int PROGRAMS = Programs.howMany(80, 2_000);
    private static final int RUNS = 40;
    private static final Duration FREE_SEARCH = Duration.ofMillis(500);
    private static final Duration BOUNDED_SEARCH = Duration.ofSeconds(10);
    private static final Duration LAST_SEARCH = Duration.ofMinutes(5);
    private static final int MOST_PREEMPTIONS = 2;

    /** How long threads must stay where they are before a hang counts against the checker. */
    private static final Duration PATIENCE = Duration.ofSeconds(5);

    private final List<String> missed = new ArrayList<>();
    private int outcomes;
    private int hangs;

    @Test
    @Timeout(value = 60, unit = TimeUnit.MINUTES)
    void theCheckerFindsEveryOutcomeOfTheJvm(@TempDir Path directory) throws Exception {
        Generator generator = Generator.ofEverything(Programs.SEED);
        compareAll(directory, Stream.generate(generator::next).limit(PROGRAMS).toList());
        assertTrue(outcomes > PROGRAMS && hangs > PROGRAMS / 10, outcomes + " outcomes, of which " + hangs + " hang");
    }

    /** The generator can write each of these, but takes hundreds of programs to come upon one. */
    @Test
    @Timeout(value = 10, unit = TimeUnit.MINUTES)
    void alsoInProgramsThatSeldomComeUp(@TempDir Path directory) throws Exception {
        compareAll(
                directory,
                List.of(
                        Source.of(
                                "final ReentrantLock lock = new ReentrantLock();",
                                "LockSupport.unpark(threads[0]); lock.lock(); lock.unlock(); log.add(1); LockSupport.park();",
                                "lock.lock(); log.add(1); log.add(2); lock.unlock();"),
                        Source.of(
                                "final Semaphore permits = new Semaphore(0);",
                                "permits.acquire(2);",
                                "permits.acquire(1);",
                                "log.add(1); permits.release();"),
                        Source.of(
                                "final ReentrantLock lock = new ReentrantLock(true); int holders;",
                                "lock.lock(); log.add(1); log.add(2); lock.unlock(); boolean got = lock.tryLock(0, SECONDS);"
                                        + "if (got || lock.tryLock()) { log.add(got + \"\" + holders); lock.unlock(); }",
                                "lock.lock(); holders++; lock.unlock();"),
                        Source.of(
                                "",
                                "synchronized (threads[0]) { log.add(1); while (!flag) threads[0].wait(); }",
                                "threads[0].join();",
                                "log.add(1); synchronized (threads[0]) { flag = true; threads[0].notify(); }"),
                        Source.of(
                                "",
                                "LockSupport.unpark(threads[0]); LockSupport.parkUntil(1); log.add(1); LockSupport.park();")));
    }

    @Test
    void aHangIsToldFromTheOtherOutcomesAndFromOtherHangs(@TempDir Path directory) throws IOException {
        Source source =
                Source.of("", "flag = true;", "boolean seen = flag; log.add(seen); while (!seen) LockSupport.park();");
        try (Programs programs = new Programs(directory, Map.of("MayHang", source.asClass("MayHang", "")))) {
            BiFunction<String, String, Result> search =
                    (order, log) -> checker(programs, "MayHang", source, order, List.of("end ", log))
                            .explore();
            for (String log : List.of("true end ", "false ")) {
                assertTrue(isFound(search.apply("", log)), log);
            }
            for (String log : List.of("", "true ", "false end ")) {
                assertEquals(Verdict.COMPLETE, search.apply("", log).verdict(), log);
            }
            assertTrue(isFound(search.apply("111000", "false ")));
            assertEquals(Verdict.COMPLETE, search.apply("000111", "false ").verdict());
            assertEquals(Verdict.COMPLETE, search.apply("11111000", "true end ").verdict());
        }
    }

    private void compareAll(Path directory, List<Source> sources) throws Exception {
        Map<String, String> classes = new HashMap<>();
        for (int i = 0; i < sources.size(); i++) {
            classes.put("Program" + i, sources.get(i).asClass("Program" + i, ""));
        }
        try (Programs programs = new Programs(directory, classes)) {
            for (int i = 0; i < sources.size(); i++) {
                compare(programs, "Program" + i, sources.get(i));
            }
        }
        String summary = "seed %d: %d programs showed %d outcomes, of which %d hang. The checker missed %d"
                .formatted(Programs.SEED, sources.size(), outcomes, hangs, missed.size());
        System.out.println(summary);
        assertTrue(missed.isEmpty(), () -> summary + "\n\n" + String.join("\n", missed));
    }

    private void compare(Programs programs, String name, Source source) throws Exception {
        List<RealRun> runs = distinctRuns(programs, name);
        long certainAt = System.nanoTime() + PATIENCE.toNanos();
        for (RealRun run : runs) {
            try (run) {
                if (!run.stillHolds()) {
                    continue;
                }
                Result result = search(programs, name, source, run);
                if (!isFound(result)) {
                    TimeUnit.NANOSECONDS.sleep(RealRun.hangs(run.outcome()) ? certainAt - System.nanoTime() : 0);
                    if (!run.stillHolds()) {
                        continue;
                    }
                    missed.add("The JVM showed " + run.outcome() + ", but " + result + "\n" + source.members());
                }
                outcomes++;
                hangs += RealRun.hangs(run.outcome()) ? 1 : 0;
            }
        }
    }

    /** Returns one run for each outcome. Those that hang are left hanging, so that they can be looked at again. */
    private static List<RealRun> distinctRuns(Programs programs, String name) throws ReflectiveOperationException {
        SplittableRandom random = new SplittableRandom(Programs.SEED);
        Map<List<String>, RealRun> runs = new LinkedHashMap<>();
        for (int i = 0; i < RUNS; i++) {
            RealRun run = new RealRun(programs.instantiate(name), random);
            RealRun earlier = runs.put(run.outcome(), run);
            if (earlier != null) {
                earlier.close();
            }
        }
        return List.copyOf(runs.values());
    }

    /**
     * The JDK's own code can make a free search long. It then starts again with the steps in the JVM's order, and tries
     * small bounds first: what a bounded search finds is among the checker's executions too.
     */
    private static Result search(Programs programs, String name, Source source, RealRun run) {
        Result free = checker(programs, name, source, "", run.outcome())
                .budget(FREE_SEARCH)
                .explore();
        if (free.verdict() != Verdict.INCOMPLETE) {
            return free;
        }
        for (int bound = 0; bound <= MOST_PREEMPTIONS; bound++) {
            Result bounded = checker(programs, name, source, run.order(), run.outcome())
                    .preemptions(bound)
                    .spuriousWakeUps(0)
                    .clockJumps(0)
                    .weakFailures(0)
                    .budget(BOUNDED_SEARCH)
                    .explore();
            if (bounded.verdict() == Verdict.FAILED) {
                return bounded;
            }
        }
        return checker(programs, name, source, run.order(), run.outcome())
                .budget(LAST_SEARCH)
                .explore();
    }

    private static Checker checker(Programs programs, String name, Source source, String order, List<String> logs) {
        List<String> arguments = Stream.concat(Stream.of(order), logs.stream()).toList();
        return programs.checker(name, Program.Question.CAN_END_WITH, arguments)
                .spuriousWakeUps(Math.max(1, source.unguardedWaits()));
    }

    /** Any failure but the endless loop of the watcher is a false alarm. */
    private static boolean isFound(Result result) {
        return result.counterExample()
                .filter(failure -> failure.kind() == CounterExample.Kind.LIVELOCK)
                .filter(failure -> failure.details().stream().anyMatch(line -> line.startsWith(Watcher.NAME)))
                .isPresent();
    }
}
