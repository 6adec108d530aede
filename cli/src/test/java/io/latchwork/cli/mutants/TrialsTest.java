package io.latchwork.cli.mutants;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.cli.Harness;
import io.latchwork.cli.library.Classes;
import io.latchwork.cli.library.LibraryCopy;
import io.latchwork.cli.mutants.Mutant.Kind;
import io.latchwork.cli.mutants.Trial.Status;
import io.latchwork.cli.report.Report;
import io.latchwork.cli.report.TextFormat;
import io.latchwork.cli.report.Tone;
import io.latchwork.cli.run.Build;
import io.latchwork.cli.run.Deadline;
import io.latchwork.cli.run.InScratch;
import io.latchwork.kit.Answer;
import io.latchwork.kit.Answer.Outcome;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Tries one mutant on checks that are named after the way in which they behave. */
class TrialsTest extends InScratch {
    private static final String FILE = Classes.sourceOf("io/latchwork/lwlock/Gate");
    private static final int ITS_LINE = 15;
    private static final Duration HOUR = Duration.ofHours(1);
    private static final Mutant MUTANT = Mutant.in(
            FILE, "open", List.of(ITS_LINE), Kind.SKIP_CALL, "-wake();\n+wake(); // removed\n", copies -> Map.of());

    private final List<String> ran = new CopyOnWriteArrayList<>();
    private boolean resume;
    private Duration budget = HOUR;
    private Duration slowest = HOUR;

    private final class FakeBench implements Bench {
        @Override
        public void mount(Map<String, byte[]> classes) {}

        @Override
        public Answer run(Check check, boolean patiently) {
            ran.add(check.name() + (patiently ? " patiently" : ""));
            Outcome outcome = switch (check.name().replace("GateTest.", "")) {
                case "passes" -> Outcome.PASSED;
                case "fails", "alwaysFails" -> Outcome.FAILED;
                case "failsLate" -> patiently ? Outcome.FAILED : Outcome.ASLEEP;
                case "isSlow" -> patiently ? Outcome.PASSED : Outcome.BUSY;
                case "sleeps" -> Outcome.ASLEEP;
                case "spins" -> Outcome.BUSY;
                default -> Outcome.INCOMPLETE;
            };
            return Answer.of(outcome, outcome.toString());
        }

        @Override
        public Answer control(Check check) {
            return Answer.of(check.name().equals("alwaysFails") ? Outcome.FAILED : Outcome.PASSED, "");
        }

        @Override
        public void close() {}
    }

    @BeforeEach
    void writeTheSource() throws IOException {
        write(FILE, "class Gate {}");
    }

    private static Check check(String name, int line, double seconds, String code) {
        return new Check("lwlock", Harness.PROPERTIES, name, code, "", seconds, Map.of(FILE, Set.of(line)));
    }

    private static Check check(String name, double seconds) {
        return check(name, ITS_LINE, seconds, "");
    }

    private static Check check(String name) {
        return check(name, 0);
    }

    private Trial trial(Check... checks) throws Exception {
        ran.clear();
        LibraryCopy copies = new LibraryCopy(Build.of(checkout), scratch);
        History history = new History(checkout.resolve("history"), resume);
        return new Trials(copies, FakeBench::new, List.of(checks), history, new Deadline(budget), quiet)
                .run(List.of(MUTANT), false, slowest)
                .get(0);
    }

    private static Report reportOf(Trial trial) {
        Report report = new Report("bugs", List.of());
        new MutantsReport(List.of(trial)).addTo(report, Tone.BAD);
        return report;
    }

    @Test
    void onlyChecksThatReachTheLineRunAndTheFirstCatchEndsIt() throws Exception {
        Trial trial = trial(check("sleeps", 12, 0, ""), check("passes", 5), check("fails", 1));
        assertEquals(List.of("fails"), ran);
        assertEquals("lwlock properties fails", trial.check());
        assertEquals(0, reportOf(trial).exitStatus());
    }

    @Test
    void aUnitTestOfTheClassIsTriedEvenIfItWasNotSeenAtTheLine() throws Exception {
        assertEquals(
                Status.CAUGHT,
                trial(check("passes"), check("GateTest.fails", 12, 0, "")).status());
    }

    @Test
    void aSurvivorIsListedWithItsDiffUntilItHasAReason() throws Exception {
        assertEquals("no check reaches it", trial(check("fails", 12, 0, "")).reason());
        Trial survivor = trial(check("passes"));
        assertEquals(1, reportOf(survivor).exitStatus());
        assertTrue(new TextFormat(false).write(reportOf(survivor)).contains("wake(); // removed"));

        write(
                Equivalents.FOLDER + "/lwlock.txt",
                "\uFEFFversion 1\r\n# A comment\r\n" + survivor.name() + "\tNobody waits.\r\n");
        Trial recorded = trial(check("passes"));
        assertEquals(List.of(Status.EQUIVALENT, "Nobody waits."), List.of(recorded.status(), recorded.reason()));
        assertTrue(new TextFormat(false).write(reportOf(recorded)).contains("0 of 1 caught, 1 equivalent."));
    }

    @Test
    void aHangOrACrashIsNeverACatch() throws Exception {
        for (String behaviour : List.of("sleeps", "spins", "crashes")) {
            Trial trial = trial(check(behaviour), check("passes"));
            assertEquals(Status.UNFINISHED, trial.status(), behaviour);
            assertEquals("lwlock properties " + behaviour, trial.check());
            assertEquals(3, reportOf(trial).exitStatus());
        }
    }

    @Test
    void aMutantThatTheBudgetLeavesOutIsNotTried() throws Exception {
        budget = Duration.ZERO;
        assertEquals(Status.NOT_TRIED, trial(check("fails")).status());
    }

    @Test
    void aCheckThatSeemsToHangIsWaitedForOnlyAfterTheOthers() throws Exception {
        assertEquals(Status.SURVIVED, trial(check("isSlow"), check("passes", 1)).status());
        assertEquals(List.of("isSlow", "passes", "isSlow patiently"), ran);
        assertEquals(Status.CAUGHT, trial(check("failsLate")).status());
    }

    @Test
    void aCheckThatFailsWithoutTheMutantTooCatchesNothing() throws Exception {
        assertEquals(Status.UNFINISHED, trial(check("alwaysFails")).status());
    }

    @Test
    void aSlowCheckThatFailedItsControlCatchesNoLaterMutantEither() throws Exception {
        List<Mutant> mutants = List.of(MUTANT, MUTANT.named(MUTANT.name() + "-2"));
        LibraryCopy copies = new LibraryCopy(Build.of(checkout), scratch);
        History history = new History(checkout.resolve("history"), false);
        Trials trials = new Trials(
                copies, FakeBench::new, List.of(check("alwaysFails", 1)), history, new Deadline(HOUR), quiet);
        assertEquals(
                List.of(Status.UNFINISHED, Status.UNFINISHED),
                trials.run(mutants, false, HOUR).stream().map(Trial::status).toList());
    }

    @Test
    void aMutantThatWasSparedASlowCheckHasNotSurvived() throws Exception {
        slowest = Duration.ofSeconds(1);
        assertEquals(
                Status.UNFINISHED, trial(check("passes"), check("fails", 2)).status());
        assertEquals(List.of("passes"), ran);
    }

    @Test
    void aFreshRunTriesTheLastCatcherFirstAndTrustsNothing() throws Exception {
        trial(check("passes"), check("fails", 2));
        assertEquals(List.of("passes", "fails"), ran);
        trial(check("passes"), check("fails", 2));
        assertEquals(List.of("fails"), ran);
    }

    @Test
    void aResumedRunRepeatsOnlyWhatHasChanged() throws Exception {
        resume = true;
        trial(check("passes"));
        assertEquals(Status.CAUGHT, trial(check("passes"), check("fails", 2)).status());
        assertEquals(List.of("fails"), ran);
        assertEquals(Status.CAUGHT, trial(check("passes"), check("fails", 2)).status());
        assertEquals(List.of(), ran);

        trial(check("passes"), check("fails", ITS_LINE, 2, "edited"));
        assertEquals(List.of("fails"), ran);
        assertEquals(Status.SURVIVED, trial(check("passes")).status(), "the catcher was deleted");
        write(FILE, "class Gate { int edited; }");
        trial(check("passes"));
        assertEquals(List.of("passes"), ran);
    }

    @Test
    void aDamagedHistorySaysWhatToDo() throws Exception {
        write("history/mutants.jsonl", "{\"mutant\": \n");
        assertTrue(assertThrows(IOException.class, this::trial).getMessage().contains("delete it"));
    }
}
