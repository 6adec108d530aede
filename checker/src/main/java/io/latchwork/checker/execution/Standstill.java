package io.latchwork.checker.execution;

import io.latchwork.checker.memory.ExecutionGraph.Shape;
import io.latchwork.checker.step.Operation;
import io.latchwork.checker.step.Step;
import io.latchwork.checker.step.Way;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Decides what it means when threads do not move: the end, a deadlock, a livelock, or only that the search left them. */
public final class Standstill {
    /** Deadlines that are closer than this can pass in either order. */
    private static final long TIE_NANOS = 1_000_000;

    private Standstill() {}

    /** How the execution ends if no thread makes another move. */
    public static Ending conclude(Execution execution) {
        List<ThreadState> waiting = unfinished(execution);
        boolean anyMatters = false;
        for (ThreadState thread : waiting) {
            if (!isStuck(execution, thread, waiting)) {
                return Ending.REDUNDANT;
            }
            anyMatters |= !thread.isDaemon();
        }
        if (anyMatters && waiting.stream().anyMatch(ThreadState::canTimeOut)) {
            return Ending.REDUNDANT;
        }
        return anyMatters ? stuck(execution) : new Ending.Passed(String.valueOf(execution.thread(0).next.detail));
    }

    /** If no thread can move and the program is not over, the threads whose late timeouts are the first to come. */
    public static List<ThreadState> dueTimeouts(Execution execution) {
        long first = Long.MAX_VALUE;
        for (ThreadState thread : execution.threads()) {
            first = Math.min(first, thread.deadline);
        }
        if (first == Long.MAX_VALUE) {
            return List.of();
        }
        List<ThreadState> waiting = unfinished(execution);
        if (waiting.stream().allMatch(ThreadState::isDaemon)
                || !waiting.stream().allMatch(thread -> isStuck(execution, thread, waiting))) {
            return List.of();
        }
        long last = first + TIE_NANOS;
        return waiting.stream().filter(thread -> thread.deadline < last).toList();
    }

    /** Whether no thread can move but by a fluke or a stale value. Neither is bound to happen, so neither rescues. */
    public static boolean onlyLuckIsLeft(Execution execution) {
        for (ThreadState thread : execution.threads()) {
            if (!thread.hasEnded() && !thread.isSpinning() && !thread.next.isBlocked()) {
                return false;
            }
        }
        return conclude(execution) instanceof Ending.Stuck;
    }

    /** The livelock, if there is one, of several threads each of which backs off because it sees another one trying. */
    public static @Nullable Ending spinningTogether(Execution execution) {
        List<ThreadState> threads = execution.threads();
        int interferingCount = 0;
        for (int id = 0; id < threads.size(); id++) {
            interferingCount += interferes(threads.get(id)) ? 1 : 0;
        }
        if (interferingCount < 2) {
            return null;
        }
        List<ThreadState> waiting = unfinished(execution);
        List<Turn> turns = waiting.stream()
                .filter(Standstill::interferes)
                .map(ThreadState::turn)
                .toList();
        List<ThreadState> others =
                waiting.stream().filter(thread -> !interferes(thread)).toList();
        boolean livelock = turns.stream().noneMatch(turn -> others.stream().anyMatch(turn::mayRelease))
                && Turn.repeatTogether(turns)
                && waiting.stream().noneMatch(ThreadState::canTimeOut)
                && !waiting.stream().allMatch(ThreadState::isDaemon)
                && others.stream().allMatch(other -> isStuck(execution, other, waiting));
        return livelock ? stuck(execution) : null;
    }

    private static boolean interferes(ThreadState thread) {
        return thread.turn != null && !thread.turn.isErasable();
    }

    private static List<ThreadState> unfinished(Execution execution) {
        List<ThreadState> unfinished = new ArrayList<>();
        for (ThreadState thread : execution.threads()) {
            if (!thread.hasEnded()) {
                unfinished.add(thread);
            }
        }
        return unfinished;
    }

    private static boolean isStuck(Execution execution, ThreadState thread, List<ThreadState> waiting) {
        Turn turn = thread.turn;
        if (turn != null) {
            return turn.repeatsForEver() && waiting.stream().noneMatch(turn::mayRelease);
        }
        return thread.next.isBlocked() || idlesOnLatestValue(execution, thread);
    }

    private static boolean idlesOnLatestValue(Execution execution, ThreadState thread) {
        Step request = thread.next;
        if (!request.isAccess() || request.shape(Way.NORMAL, request.variable().latest()) != Shape.READ) {
            return false;
        }
        long reply = request.reply(Way.NORMAL, request.variable().latest());
        Step next = request.after(reply);
        if (next != null && next.operation != Operation.IDLE_TURN && next.operation != Operation.FOLD) {
            return false;
        }
        int moves = execution.moves().size();
        boolean moved = execution.moveUnlessIdle(thread.id, Options.newest(request));
        execution.takeBackTo(moves);
        return !moved;
    }

    /** Lets each thread that would only idle make one such turn, so that the counter-example shows it. */
    private static Ending stuck(Execution execution) {
        for (ThreadState thread : unfinished(execution)) {
            if (!thread.isSpinning() && !thread.next.isBlocked() && execution.stop() == null) {
                execution.move(thread.id, Options.newest(thread.next));
            }
        }
        List<ThreadState> stuck = unfinished(execution);
        return Objects.requireNonNullElseGet(
                execution.stop(),
                () -> new Ending.Stuck(
                        stuck.stream().map(thread -> thread.id).toList(),
                        stuck.stream().anyMatch(ThreadState::isSpinning)));
    }
}
