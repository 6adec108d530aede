package io.latchwork.checker;

import io.latchwork.checker.schedule.Ending;
import io.latchwork.checker.schedule.Execution;
import io.latchwork.checker.search.Script;
import io.latchwork.checker.search.Search;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One search of one scenario, from its first execution to a verdict. */
final class Exploration {
    private static final int MAX_OUTCOMES = 100_000;
    private static final long MAX_OUTCOME_CHARACTERS = 50_000_000;
    private static final Duration LEAST_TIME_TO_EXPLAIN = Duration.ofSeconds(30);
    private static final String NOT_DETERMINISTIC =
            "the scenario is not deterministic: run again on the same schedule, ";

    private final Plan plan;
    private final Tally tally = new Tally();
    private final LoadedScenario scenario;

    // Handed from carrier to carrier with the turn, and read by the caller once they are done.
    private Search<?> search;
    private boolean repeatedOnce;
    private @Nullable Execution beingRepeated;
    private @Nullable Execution failed;
    private @Nullable String whyIncomplete;

    Exploration(Plan plan) {
        this.plan = plan;
        this.scenario = new LoadedScenario(plan);
        this.search = plan.preemptions.isPresent() ? Search.bounded(plan.preemptions.getAsInt()) : Search.exhaustive();
    }

    Result run() {
        try {
            scenario.run(search, null, plan.budget, this::after);
            if (failed != null) {
                return explain(failed);
            }
        } catch (LoadedScenario.Unfinished e) {
            return conclude(Verdict.INCOMPLETE, e.getMessage() + " after " + tally.copy().executions + " executions");
        }
        scenario.loader.giveBack();
        if (whyIncomplete != null || tally.executions == 0) {
            return conclude(Verdict.INCOMPLETE, whyIncomplete != null ? whyIncomplete : "no execution ran to its end");
        }
        List<String> missed = plan.goals.stream()
                .filter(goal -> tally.outcomes.stream().noneMatch(outcome -> outcome.contains(goal)))
                .toList();
        if (!missed.isEmpty()) {
            return conclude(Verdict.FAILED, "no execution reached the goal \"" + String.join("\" or \"", missed) + '"');
        }
        return conclude(plan.preemptions.isPresent() ? Verdict.BOUNDED : Verdict.COMPLETE, "");
    }

    private @Nullable Execution after(Execution ended) {
        Ending ending = ended.ending();
        if (ending instanceof Ending.Restart) {
            tally.clear();
            search = search.restarted();
            repeatedOnce = false;
            beingRepeated = null;
            return ended.followedBy(search);
        }
        if (ending instanceof Ending.Failure) {
            tally.failed();
            failed = ended;
            return null;
        }
        whyIncomplete = objectionTo(ended);
        if (whyIncomplete != null) {
            return null;
        }
        if (beingRepeated != null) {
            beingRepeated = null;
        } else if (!(ending instanceof Ending.Passed passed)) {
            tally.abandoned();
        } else {
            tally.passed(passed.outcome());
            if (!repeatedOnce) { // retracing checks only the start of each execution, and never an outcome
                repeatedOnce = true;
                beingRepeated = ended;
                return ended.followedBy(new Script(ended.moves()));
            }
        }
        return search.advance() ? ended.followedBy(search) : null;
    }

    private @Nullable String objectionTo(Execution ended) {
        Ending ending = ended.ending();
        if (ending instanceof Ending.GaveUp gaveUp) {
            return gaveUp.reason();
        }
        if (ending instanceof Ending.Diverged diverged) {
            return NOT_DETERMINISTIC + diverged.detail();
        }
        if (beingRepeated != null && !ending.equals(beingRepeated.ending())) {
            return NOT_DETERMINISTIC + "it had another outcome";
        }
        if (!search.followedItsPath()) {
            return NOT_DETERMINISTIC + "it ended sooner";
        }
        if (tally.outcomes.size() > MAX_OUTCOMES || tally.outcomeCharacters() > MAX_OUTCOME_CHARACTERS) {
            return "the scenario has more than " + MAX_OUTCOMES + " outcomes, or " + MAX_OUTCOME_CHARACTERS
                    + " characters of them";
        }
        return null;
    }

    private Result explain(Execution failure) throws LoadedScenario.Unfinished {
        Duration limit = plan.budget.compareTo(LEAST_TIME_TO_EXPLAIN) > 0 ? plan.budget : LEAST_TIME_TO_EXPLAIN;
        CounterExample story = scenario.rerun(failure.moves(), false, limit).story();
        if (story == null) {
            return conclude(Verdict.INCOMPLETE, NOT_DETERMINISTIC + "an execution that had failed did not");
        }
        try {
            Path file = Replay.record(plan, scenario, failure.moves(), story).saveIn(plan.replayDirectory, story);
            return new Result(plan, tally, Verdict.FAILED, story.summary(), story, file.toAbsolutePath());
        } catch (IOException e) {
            return new Result(plan, tally, Verdict.FAILED, story.summary() + " (not saved: " + e + ")", story, null);
        }
    }

    private Result conclude(Verdict verdict, String reason) {
        tally.contended.addAll(scenario.setup.contended());
        return new Result(plan, tally, verdict, reason, null, null);
    }
}
