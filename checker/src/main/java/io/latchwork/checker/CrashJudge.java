package io.latchwork.checker;

import io.latchwork.checker.disk.Crash;
import io.latchwork.checker.disk.PowerFailures;
import io.latchwork.checker.disk.TooManyStates;
import io.latchwork.checker.execution.Ending;
import io.latchwork.checker.execution.Execution;
import io.latchwork.checker.execution.Observer;
import io.latchwork.checker.search.Finding;
import io.latchwork.checker.step.Interpreter;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Cuts the power at every moment of each execution that has passed, and has the scenario recover. */
final class CrashJudge implements Observer, AutoCloseable {
    /** A crash, and the execution of its recovery that ends the search. */
    record Fatal(Crash crash, Recovery recovery, Finding finding) {}

    private final Plan plan;
    private final LoadedScenario scenario;
    private final PowerFailures failures;

    // One recovery for each worker, under this object's monitor.
    private final List<Recovery> all = new ArrayList<>();
    private final Deque<Recovery> idle = new ArrayDeque<>();
    private boolean closed;

    CrashJudge(Plan plan, LoadedScenario scenario, PowerFailures failures) {
        this.plan = plan;
        this.scenario = scenario;
        this.failures = failures;
    }

    /** An execution that is dropped half way is the start of another, which has all its crashes too. */
    @Override
    public Ending judge(Execution execution, Ending ending) {
        try {
            Fatal fatal = ending instanceof Ending.Passed ? firstFatal(execution) : null;
            if (fatal != null && fatal.finding.stop() instanceof Ending.GaveUp gaveUp) {
                return new Ending.GaveUp("in recover, " + gaveUp.reason());
            }
            return fatal == null ? ending : fatal.finding.stop();
        } catch (TooManyStates e) {
            return new Ending.GaveUp(String.valueOf(e.getMessage()));
        }
    }

    @Nullable
    Fatal firstFatal(Execution execution) throws TooManyStates {
        Recovery recovery = take();
        AtomicReference<@Nullable Finding> finding = new AtomicReference<>();
        Crash crash = failures.firstFatal(execution, each -> {
            finding.set(recovery.after(each));
            return finding.get() == null;
        });
        giveBack(recovery);
        return crash == null ? null : new Fatal(crash, recovery, Objects.requireNonNull(finding.get()));
    }

    @Override
    public synchronized void close() {
        closed = true;
        all.forEach(Recovery::close);
    }

    private synchronized Recovery take() {
        if (closed) {
            throw new Interpreter.Closed();
        }
        if (idle.isEmpty()) {
            idle.add(new Recovery(plan, scenario));
            all.addAll(idle);
        }
        return idle.pop();
    }

    private synchronized void giveBack(Recovery recovery) {
        idle.push(recovery);
    }
}
