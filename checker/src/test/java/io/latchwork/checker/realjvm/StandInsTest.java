package io.latchwork.checker.realjvm;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.checker.CounterExample;
import io.latchwork.checker.Result;
import io.latchwork.checker.Verdict;
import io.latchwork.checker.realjvm.Program.Question;
import java.io.IOException;
import java.nio.file.Path;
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
    private static final int PROGRAMS = Programs.howMany(25, 400);

    /** No stand-in answers these, so they make the checker run the JDK's code. */
    private static final String USE_THE_JDK =
            "new ReentrantLock().getQueueLength(); new Semaphore(0).getQueueLength(); new CountDownLatch(0).toString();";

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
        int hangs = 0;
        long extraExecutions = 0;
        try (Programs programs = new Programs(directory, classes)) {
            for (int i = 0; i < PROGRAMS; i++) {
                String which = "seed " + Programs.SEED + ", program " + i + "\n"
                        + sources.get(i).members();
                Result standIn = explore(programs, "StandIn" + i, Question.OUTCOMES, which);
                Result jdk = explore(programs, "Jdk" + i, Question.OUTCOMES, which);
                assertEquals(Verdict.COMPLETE, standIn.verdict(), which + standIn);
                assertEquals(Verdict.COMPLETE, jdk.verdict(), which + jdk);
                assertEquals(jdk.outcomes(), standIn.outcomes(), which);
                extraExecutions += jdk.executions() - standIn.executions();

                boolean canHang = canHang(programs, "Jdk" + i, which);
                assertEquals(canHang, canHang(programs, "StandIn" + i, which), which);
                hangs += canHang ? 1 : 0;
            }
        }
        assertTrue(hangs > 0 && hangs < PROGRAMS, hangs + " programs can hang");
        assertTrue(extraExecutions > PROGRAMS, "both sides seem to have run the same code");
    }

    private static boolean canHang(Programs programs, String name, String which) {
        Result result = explore(programs, name, Question.CAN_HANG, which);
        result.counterExample()
                .ifPresent(failure -> assertEquals(CounterExample.Kind.DEADLOCK, failure.kind(), which + result));
        return result.verdict() == Verdict.FAILED;
    }

    private static Result explore(Programs programs, String name, Question question, String which) {
        Result result = programs.checker(name, question, List.of()).explore();
        assertNotEquals(Verdict.INCOMPLETE, result.verdict(), which + result);
        return result;
    }
}
