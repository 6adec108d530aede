package io.latchwork.checker.search;

import io.latchwork.checker.execution.Ending;
import io.latchwork.checker.execution.Execution;
import io.latchwork.checker.execution.Options;
import io.latchwork.checker.execution.Standstill;
import io.latchwork.checker.execution.ThreadState;
import io.latchwork.checker.step.Bits;
import io.latchwork.checker.step.Operation;
import io.latchwork.checker.step.Step;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import org.jspecify.annotations.Nullable;

/**
 * Random executions, in which the thread with the highest priority moves. Two ways to set priorities take turns. In PCT
 * (Burckhardt et al., ASPLOS 2010) a thread keeps its own, except at a few random points. In POS (Yuan et al., CAV 2018) a
 * request gets a new one whenever another thread has used its variable.
 */
final class RandomSearch implements Search {
    private static final int MAX_CHANGE_POINTS = 3;

    /** How often an access takes a stale value or a fluke if it can. Each execution has one of these rates. */
    private static final double[] LUCK = {0, 0.02, 0.1, 0.4};

    /** A thread that has made so many moves in a row may be waiting to be told to stop. */
    private static final int LONGEST_RUN = 200;

    private static final int MAX_ABANDONED_PER_EXECUTION = 10;

    private final Execution execution;
    private final long cacheLimit;
    private final int wanted;
    private final Random random;
    private final double[] priorities = new double[Execution.MAX_THREADS + 1];
    private long work;
    private int finished;
    private long abandoned;

    RandomSearch(Problem problem, Execution execution, Sample sample) {
        this.execution = execution;
        this.cacheLimit = problem.cacheLimit();
        this.wanted = sample.executions();
        this.random = new Random(Bits.mix(sample.seed(), 0));
    }

    @Override
    public long work() {
        return work;
    }

    double weightLeft() {
        return 1 - (double) finished / wanted;
    }

    @Override
    public @Nullable Ending next() {
        if (finished == wanted) {
            return null;
        }
        if (abandoned > (long) MAX_ABANDONED_PER_EXECUTION * wanted) {
            return new Ending.GaveUp("too few of the random executions came to an end");
        }
        int lastLength = Math.max(execution.moves().size(), 1);
        if (execution.cacheWeight() > cacheLimit) {
            execution.forgetEverything();
        }
        execution.takeBackTo(0);
        Ending ending = walk(lastLength);
        if (ending instanceof Ending.Redundant) {
            abandoned++;
        } else {
            finished++;
        }
        return ending;
    }

    private Ending walk(int expectedLength) {
        boolean keepsPriorities = random.nextBoolean();
        double luck = LUCK[random.nextInt(LUCK.length)];
        BitSet changePoints = new BitSet();
        random.ints(random.nextInt(MAX_CHANGE_POINTS + 1), 0, expectedLength).forEach(changePoints::set);
        Arrays.setAll(priorities, thread -> random.nextDouble());
        int inARow = 0;
        while (execution.stop() == null) {
            work++;
            Ending livelock = Standstill.spinningTogether(execution);
            if (livelock != null) {
                return livelock;
            }
            ThreadState thread = mostUrgent(random.nextDouble() < luck);
            if (thread == null) {
                List<ThreadState> due = Standstill.dueTimeouts(execution);
                if (due.isEmpty()) {
                    return Standstill.conclude(execution);
                }
                execution.move(due.get(random.nextInt(due.size())).id, Options.TIMEOUT);
                continue;
            }
            inARow = thread == execution.lastToMove() ? inARow + 1 : 0;
            Step request = thread.next();
            execution.move(thread.id, option(thread, random.nextDouble() < luck));
            if (!keepsPriorities) {
                drawAgainAfter(thread.id, request);
            } else if (inARow > LONGEST_RUN
                    || changePoints.get(execution.moves().size() - 1)) {
                priorities[thread.id] = -execution.moves().size();
            }
        }
        return execution.stop();
    }

    /** Luck can wake a blocked thread, but only while another could move too, since it rescues nobody. */
    private @Nullable ThreadState mostUrgent(boolean lucky) {
        ThreadState chosen = null;
        boolean anyCanGoOn = false;
        for (ThreadState thread : execution.threads()) {
            if (thread.hasEnded()) {
                continue;
            }
            boolean canGoOn = thread.isSpinning()
                    ? thread.turn().isOutOfDate() || !thread.turn().isErasable()
                    : !thread.next().isBlocked();
            anyCanGoOn |= canGoOn;
            boolean isCandidate = canGoOn || (lucky && !thread.isSpinning() && options(thread).length > 0);
            if (isCandidate && (chosen == null || priorities[thread.id] > priorities[chosen.id])) {
                chosen = thread;
            }
        }
        return anyCanGoOn ? chosen : null;
    }

    private int option(ThreadState thread, boolean lucky) {
        int[] options = options(thread);
        boolean isFreeChoice = !thread.next().isAccess() && thread.next().operation != Operation.READ_CLOCK;
        if (!lucky && !isFreeChoice) {
            for (int option : options) {
                if (Options.isStraightforward(thread.next(), option)) {
                    return option;
                }
            }
        }
        return options[random.nextInt(options.length)];
    }

    private int[] options(ThreadState thread) {
        return execution.options().of(thread, Options.ALL_WRITES);
    }

    private void drawAgainAfter(int mover, Step made) {
        for (ThreadState thread : execution.threads()) {
            if (thread.id == mover
                    || (made.isAccess()
                            && thread.next().isAccess()
                            && thread.next().variable() == made.variable())) {
                priorities[thread.id] = random.nextDouble();
            }
        }
    }
}
