package io.latchwork.checker.search;

import io.latchwork.checker.execution.Ending;
import io.latchwork.checker.execution.Execution;
import io.latchwork.checker.execution.Options;
import io.latchwork.checker.execution.Standstill;
import io.latchwork.checker.execution.ThreadState;
import io.latchwork.checker.memory.Event;
import io.latchwork.checker.memory.Location;
import io.latchwork.checker.step.Interpreter;
import io.latchwork.checker.step.Rule;
import io.latchwork.checker.step.Step;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Partial-order reduction over execution graphs. Threads run in one fixed order and the search branches only on what
 * tells graphs apart: where a store goes in modification order, and which write a read sees.
 *
 * <p>A read can also see a write that is not in the graph yet. For that it is <em>put off</em>: its thread sleeps, and
 * may then read only newer writes, so no graph is built twice. This is tried only when needed: when another thread
 * turns out to be about to write there without depending on the read (a race, in the sense of dynamic partial-order
 * reduction), or when it cannot take the newest write, as when it may wait for ever.
 *
 * <p>That misses nothing. Take a graph in which the read sees a later write, and in it the first later write to that
 * location. What leads up to that write does not involve the read, so it can also follow the read's seeing the newest
 * write there is, which is always consistent. Some execution below this decision therefore reaches the request that
 * makes the write, and finds the race.
 *
 * <p>One instance walks one {@link Subtree} depth first. What it finds to do above that subtree it gives away.
 */
final class ExhaustiveSearch implements Search {
    private static final int MAX_SEEN_TURNS = 3;

    private final Execution execution;
    private final Symmetry symmetry;
    private final long cacheLimit;
    private final Consumer<Subtree> giveAway;
    private final Path path;

    /** The decisions above this depth are not this search's to change. */
    private int floor;

    private double weight;
    private long work;
    private boolean begun;

    ExhaustiveSearch(Problem problem, Execution execution, Subtree subtree, Consumer<Subtree> giveAway) {
        this.execution = execution;
        this.symmetry = new Symmetry(problem.alike());
        this.cacheLimit = problem.cacheLimit();
        this.giveAway = giveAway;
        this.path = new Path(execution, subtree);
        this.floor = subtree.choices.length;
        this.weight = subtree.weight;
    }

    @Override
    public long work() {
        return work;
    }

    @Override
    public @Nullable Ending next() {
        boolean moved = false;
        while (!moved) {
            if (begun && !backtrack()) {
                return null;
            }
            if (!begun || execution.cacheWeight() > cacheLimit) {
                Ending departure = path.rebuild(execution.cacheWeight() > cacheLimit);
                if (departure != null) {
                    return departure;
                }
            }
            begun = true;
            moved = path.depth() == 0 || takeLastDecision();
        }
        while (true) {
            Ending ending = endingSoFar();
            if (ending == null) {
                ending = decide();
            }
            if (ending != null) {
                return ending;
            }
        }
    }

    /** Gives away the untried alternatives that are nearest the root, which are likely to be the largest. */
    void split() {
        for (int depth = floor; depth < path.depth(); depth++) {
            Path.Frame frame = path.frame(depth);
            int alternatives = frame.decision.alternatives();
            if (frame.choice + 1 < alternatives) {
                // Read before anybody else can see the decision. From here on, whoever marks it gives that away too.
                weight /= alternatives - frame.choice;
                floor = depth + 1;
                for (int choice = frame.choice + 1; choice < alternatives; choice++) {
                    giveAway.accept(path.subtree(depth, choice, weight));
                }
                return;
            }
        }
    }

    /** A guess at the share of the whole search that is left here. */
    double weightLeft() {
        double share = weight;
        double left = 0;
        for (int depth = floor; depth < path.depth(); depth++) {
            Path.Frame frame = path.frame(depth);
            share /= frame.decision.alternatives();
            left += share * (frame.decision.alternatives() - frame.choice - 1);
        }
        return left;
    }

    /** Moves on to the next alternative of the deepest decision that has one, without taking it yet. */
    private boolean backtrack() {
        while (path.depth() > floor) {
            Path.Frame frame = path.last();
            path.takeBackLast();
            if (++frame.choice < frame.decision.alternatives()) {
                return true;
            }
            path.pop();
        }
        return false;
    }

    /** Returns false if the chosen option is one that would only make its thread idle. */
    private boolean takeLastDecision() {
        work++;
        Path.Frame frame = path.last();
        if (path.takeLast()) {
            return true;
        }
        Step request = execution.thread(frame.decision.thread).next();
        if (Options.isStraightforward(request, frame.decision.options[frame.choice])) {
            markWorthPuttingOff(frame);
        }
        return false;
    }

    private @Nullable Ending endingSoFar() {
        if (execution.stop() != null) {
            return execution.stop();
        }
        ThreadState last = execution.lastToMove();
        if (last != null && last.next().isAccess()) {
            findRacesWithEarlierReads(last);
        }
        boolean anySpins = false;
        List<ThreadState> threads = execution.threads();
        for (int id = 0; id < threads.size(); id++) {
            ThreadState thread = threads.get(id);
            // It will not spin on these values for ever, and where it reads newer ones the others can do all the same.
            if (thread.isSpinning()
                    && thread.turn().isOutOfDate()
                    && thread.turn().leavesNoTrace()) {
                return Ending.REDUNDANT;
            }
            anySpins |= thread.isSpinning();
        }
        return anySpins ? Standstill.spinningTogether(execution) : null;
    }

    /** Makes the next decision, or returns how the execution ends if there is none to make. */
    private @Nullable Ending decide() {
        // Staying with the running thread saves hand-overs when the Java has to be run. The main thread comes late.
        ThreadState last = execution.lastToMove();
        boolean staysOn = last != null && (last.movesMade() + 1) % Interpreter.TIME_SLICE != 0;
        if (last != null && staysOn && !last.isSpinning() && tryThread(last)) {
            return null;
        }
        List<ThreadState> threads = execution.threads();
        for (int i = 1; i <= threads.size(); i++) {
            ThreadState thread = threads.get(i == threads.size() ? 0 : i);
            if (thread != last && !thread.hasEnded() && !thread.isSpinning() && tryThread(thread)) {
                return null;
            }
        }
        if (last != null && !staysOn && !last.isSpinning() && tryThread(last)) {
            return null;
        }
        for (ThreadState thread : threads) {
            if (thread.isSpinning() && !thread.turn().isErasable()) {
                long restless = threads.stream()
                        .filter(each -> each.fruitlessTurnsSeenByOthers() >= MAX_SEEN_TURNS)
                        .count();
                if (restless > 1) {
                    return new Ending.Unbounded();
                }
                tryThread(thread);
                return null;
            }
        }
        return timeOut() ? null : Standstill.conclude(execution);
    }

    /** Of timeouts that tie, each but the last may be put off in favour of the next. */
    private boolean timeOut() {
        List<ThreadState> due = Standstill.dueTimeouts(execution);
        for (int i = 0; i < due.size(); i++) {
            ThreadState thread = due.get(i);
            if (!path.hasPutOffTimeout(thread.id)) {
                path.push(new Decision(
                        thread.id, thread.next().signature(), new int[] {Options.TIMEOUT}, i < due.size() - 1));
                return takeLastDecision();
            }
        }
        return false;
    }

    private boolean tryThread(ThreadState thread) {
        int closed = Math.max(path.offered(thread.id), symmetry.closedUpTo(execution, thread));
        int[] options = execution.options().of(thread, closed);
        if (options.length == 0) {
            return false;
        }
        Step request = thread.next();
        path.push(new Decision(thread.id, request.signature(), options, isWorthPuttingOff(thread, options)));
        while (!takeLastDecision()) {
            if (++path.last().choice == path.last().decision.alternatives()) {
                throw new IllegalStateException("a decision has no alternative that can be taken");
            }
        }
        return true;
    }

    private boolean isWorthPuttingOff(ThreadState reader, int[] options) {
        Step request = reader.next();
        if (!request.isAccess() || request.isStore()) {
            return false;
        }
        boolean canTakeNewest = false;
        for (int option : options) {
            canTakeNewest |= Options.isStraightforward(request, option);
        }
        List<ThreadState> threads = execution.threads();
        for (int id = 0; canTakeNewest && id < threads.size(); id++) {
            ThreadState other = threads.get(id);
            if (other != reader
                    && other.next().isAccess()
                    && request.reads(other.next().variable())
                    && mayBeFirstToWriteAfter(other, execution.eventCount())) {
                return true;
            }
        }
        return !canTakeNewest;
    }

    private void findRacesWithEarlierReads(ThreadState writer) {
        if (writer.next().operation.rule == Rule.READ) {
            return;
        }
        for (Path.Read read = path.lastReadOf(writer.next().variable()); read != null; read = read.previous()) {
            if (!read.frame().decision.isWorthPuttingOff()
                    && !writer.history.dependsOn(read.event())
                    && mayBeFirstToWriteAfter(writer, read.event().stamp() - 1)) {
                markWorthPuttingOff(read.frame());
            }
        }
    }

    private void markWorthPuttingOff(Path.Frame frame) {
        if (frame.decision.markWorthPuttingOff() && frame.depth < floor) {
            giveAway.accept(path.subtree(frame.depth, frame.decision.putOff(), weight));
        }
    }

    /** An update that is to be the first write after the stamp needs a write from before it that is still free. */
    private boolean mayBeFirstToWriteAfter(ThreadState writer, int stamp) {
        Step request = writer.next();
        if (request.isStore() || request.operation.rule == Rule.READ) {
            return request.isStore();
        }
        Location location = request.variable().location;
        for (int position = location.oldestVisible(writer.history, false);
                position < location.writeCount();
                position++) {
            Event base = location.write(position);
            Event taker = base.updatedBy();
            if (base.stamp() <= stamp
                    && base.stamp() > path.offered(writer.id)
                    && (taker == null || taker.stamp() > stamp)
                    && request.writesOn(base.value())) {
                return true;
            }
        }
        return false;
    }
}
