package io.latchwork.cli.bugs;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.latchwork.cli.Harness;
import io.latchwork.cli.Key;
import io.latchwork.cli.run.Deadline;
import io.latchwork.cli.run.FakeHarness;
import io.latchwork.cli.run.InScratch;
import io.latchwork.cli.run.JobRunner;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class HunterTest extends InScratch {
    private static final List<Harness> HARNESSES =
            List.of(Harness.SPIN, Harness.PROPERTIES, Harness.LINCHECK, Harness.JCSTRESS);

    private final List<String> started = new ArrayList<>();

    /** Checks pass, unless the map says otherwise for a harness. */
    private Hunter hunter(Duration budget, Map<Harness, String> behaviours) throws IOException {
        Path patch =
                write("bug.patch", "Caught by: lincheck/quick jcstress/Slow\n+++ b/algorithms/src/main/java/A.java\n");
        JobRunner.Launcher fake = job -> {
            started.add(job.harness() + "" + job.names());
            return FakeHarness.command(behaviours.getOrDefault(job.harness(), "passes"), job);
        };
        return new Hunter(
                new KnownBug(Key.LWLOCK, "bug", patch), new JobRunner(fake, scratch), new Deadline(budget), quiet);
    }

    private Hunter hunter(Map<Harness, String> behaviours) throws IOException {
        return hunter(Duration.ofMinutes(5), behaviours);
    }

    private static int exitStatus(Hunt... hunts) {
        return BugsReport.of(List.of(hunts), HARNESSES).exitStatus();
    }

    @Test
    void stopsAtTheFirstCatch() throws Exception {
        Hunt hunt = hunter(Map.of(Harness.LINCHECK, "fails")).untilCaught(HARNESSES);
        assertEquals(List.of("lincheck[quick]"), started);
        assertEquals(List.of("lincheck"), hunt.caughtBy());
        assertEquals(0, exitStatus(hunt));
    }

    @Test
    void fallsBackOnWholeHarnessesAndSaysWhichNamesWereWrong() throws Exception {
        Hunt hunt = hunter(Map.of(Harness.PROPERTIES, "failsAndGoesOn")).untilCaught(HARNESSES);
        assertEquals(List.of("lincheck[quick]", "jcstress[Slow]", "properties[]"), started);
        assertEquals(List.of("properties"), hunt.caughtBy());
        assertEquals(List.of("lincheck/quick", "jcstress/Slow"), hunt.wronglyNamed());
    }

    @Test
    void aDeepHuntFillsTheRow() throws Exception {
        Hunt hunt = hunter(Map.of(Harness.LINCHECK, "fails", Harness.JCSTRESS, "silent"))
                .underEach(HARNESSES);
        assertEquals(List.of("lincheck"), hunt.caughtBy());
        assertEquals(List.of("properties"), hunt.missedBy());
        assertEquals(List.of("jcstress"), hunt.unfinished());
    }

    @Test
    void aCrashOrASpentBudgetIsNoCatchAndAMissOutranksBoth() throws Exception {
        Hunt crashed = hunter(Map.of(Harness.LINCHECK, "crashesAtTheEnd")).untilCaught(HARNESSES);
        Hunt late = hunter(Duration.ofMillis(300), Map.of(Harness.LINCHECK, "hangs"))
                .untilCaught(HARNESSES);
        Hunt unseen = hunter(Map.of()).untilCaught(List.of(Harness.SPIN));
        for (Hunt hunt : List.of(crashed, late, unseen)) {
            assertEquals(List.of(), hunt.caughtBy());
            assertEquals(3, exitStatus(hunt));
        }
        assertEquals(1, exitStatus(crashed, hunter(Map.of()).untilCaught(HARNESSES)));
    }
}
