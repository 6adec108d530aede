package io.latchwork.checker.realjvm;

import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.checker.Checker;
import io.latchwork.checker.CounterExample;
import io.latchwork.checker.Result;
import io.latchwork.checker.realjvm.Program.Question;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The stand-ins for locks, semaphores and latches against the JDK's own code, which the checker runs over park. */
class StandInsTest {
    private static final int PROGRAMS = Programs.howMany(20, 400);

    /** No stand-in answers these, so they make the checker run the JDK's code. */
    private static final String USE_THE_JDK =
            "new ReentrantLock().getQueueLength(); new Semaphore(0).getQueueLength(); new CountDownLatch(0).toString();";

    private int hangs;
    private long extraExecutions;

    @Test
    @Timeout(value = 60, unit = TimeUnit.MINUTES)
    void sameOutcomesAndSameHangs(@TempDir Path directory) throws IOException {
        List<Source> sources = Stream.generate(Generator.ofStandIns(Programs.SEED)::next)
                .limit(PROGRAMS)
                .toList();
        Map<String, String> classes = new HashMap<>();
        for (int i = 0; i < PROGRAMS; i++) {
            classes.put("StandIn" + i, sources.get(i).asClass("StandIn" + i, ""));
            classes.put("Jdk" + i, sources.get(i).asClass("Jdk" + i, USE_THE_JDK));
        }
        try (Programs programs = new Programs(directory, classes)) {
            for (int i = 0; i < PROGRAMS; i++) {
                for (Question question : List.of(Question.OUTCOMES, Question.CAN_HANG)) {
                    compare(programs, i, sources.get(i), question);
                }
            }
        }
        assertTrue(hangs > 0 && hangs < PROGRAMS, hangs + " programs can hang");
        assertTrue(extraExecutions > PROGRAMS, "both sides seem to have run the same code");
    }

    /**
     * The answers must be equal. But one wait on a real condition takes tens of thousands of executions, so there the
     * JDK's code gets two preemptions, and must show at least what the stand-in shows with one.
     */
    private void compare(Programs programs, int number, Source source, Question question) {
        Checker standIn = checker(programs, "StandIn" + number, source, question);
        Checker jdk = checker(programs, "Jdk" + number, source, question);
        boolean bounded = source.members().contains("condition.await");
        Result most = standIn.explore();
        Result least = bounded ? standIn.preemptions(1).explore() : most;
        Result real = (bounded ? jdk.preemptions(2) : jdk).explore();

        String which = "seed %d\n%s%s %s\n%s %s"
                .formatted(Programs.SEED, source.members(), most, most.outcomes(), real, real.outcomes());
        for (Result result : List.of(most, least, real)) {
            assertTrue(result.verdict().passed() || (question == Question.CAN_HANG && deadlocks(result)), which);
        }
        if (question == Question.OUTCOMES) {
            assertTrue(most.outcomes().containsAll(real.outcomes()), which);
            assertTrue(real.outcomes().containsAll(least.outcomes()), which);
            extraExecutions += real.executions() - most.executions();
        } else {
            assertTrue(deadlocks(real) ? deadlocks(most) : !deadlocks(least), which);
            hangs += deadlocks(real) ? 1 : 0;
        }
    }

    private static Checker checker(Programs programs, String name, Source source, Question question) {
        return programs.checker(name, question, List.of())
                .spuriousWakeUps(source.unguardedWaits())
                .clockJumps(0)
                .weakFailures(0)
                .budget(Duration.ofMinutes(5));
    }

    private static boolean deadlocks(Result result) {
        return result.counterExample()
                .filter(failure -> failure.kind() == CounterExample.Kind.DEADLOCK)
                .isPresent();
    }
}
