package io.latchwork.checker.blocking;

import java.util.ArrayList;
import java.util.List;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;

/** Every interleaving of a random program, state by state, with no reduction and none of the checker's code. */
final class Interleavings {
    static final int INTERRUPTED = 9;
static final int UNBOUNDED = -1;

    // A state is an array: two variables, these six, and then the slots of each thread.
    private static final int TAKEN = 2;
    private static final int LOCKED = 3;
    private static final int PERMITS = 4;
    private static final int MONITOR = 5;
    private static final int RUNNING = 6;
private static final int PREEMPTIONS_LEFT = 7;
private static final int SHARED_SLOTS = 8;

    private static final int STEP = 0;
    private static final int PHASE = 1;
    private static final int SEEN = 2;
    private static final int PERMIT = 3;
    private static final int FLAG = 4;
    private static final int THREAD_SLOTS = 5;

    // The phases of a wait on the monitor.
    private static final int TESTING = 1;
    private static final int ABOUT_TO_WAIT = 2;
    private static final int WAITING = 3;
    private static final int LEAVING = 4;

    final Set<String> outcomes = new TreeSet<>();
    boolean canHang;

    private final String[] program;
    private final Set<String> visited = new HashSet<>();

    Interleavings(int preemptions, String... program) {
        this.program = program;
        int[] start = new int[slot(program.length, 0)];
        start[PERMITS] = 1;
start[RUNNING] = -1;
start[PREEMPTIONS_LEFT] = preemptions;
        visit(start);
    }

    private static int slot(int thread, int part) {
        return SHARED_SLOTS + thread * THREAD_SLOTS + part;
    }

    private void visit(int[] state) {
        if (!visited.add(Arrays.toString(state))) {
            return;
        }
        boolean ended = true;
        int[] seen = new int[program.length];
        List<List<int[]>> successors = new ArrayList<>();
        for (int thread = 0; thread < program.length; thread++) {
            seen[thread] = state[slot(thread, SEEN)];
            Moves moves = new Moves(state, thread);
            if (2 * state[slot(thread, STEP)] < program[thread].length()) {
                ended = false;
                moves.makeAll();
            }
            successors.add(moves.successors);
        }
        if (ended) {
            outcomes.add(Arrays.toString(seen) + Arrays.toString(Arrays.copyOf(state, 2)));
        }
        canHang |= !ended && successors.stream().allMatch(List::isEmpty);
        int running = state[RUNNING];
        for (int thread = 0; thread < program.length; thread++) {
            boolean preempts = running >= 0 && thread != running && !successors.get(running).isEmpty();
            for (int[] next : successors.get(thread)) {
                if (state[PREEMPTIONS_LEFT] == UNBOUNDED) {
                    visit(next);
                } else if (!preempts || state[PREEMPTIONS_LEFT] > 0) {
                    next[RUNNING] = thread;
                    next[PREEMPTIONS_LEFT] -= preempts ? 1 : 0;
                    visit(next);
                }
            }
        }
    }

    /** What one thread can do in one state. */
    private final class Moves {
        final int[] state;
        final int self;
        final int phase;
        final boolean flagged;
        final List<int[]> successors = new ArrayList<>();

        Moves(int[] state, int self) {
            this.state = state;
            this.self = self;
            phase = state[slot(self, PHASE)];
            flagged = state[slot(self, FLAG)] != 0;
        }

        void makeAll() {
            int step = state[slot(self, STEP)];
            int operand = Operation.operandAt(program[self], step);
            int value = state[operand];
            switch (Operation.at(program[self], step)) {
                case SET -> finish(true, 0, next -> next[operand] = self + 1);
                case CLEAR -> finish(true, 0, next -> next[operand] = 0);
                case GET -> finish(true, value, next -> {});
                case ADD -> finish(true, value, next -> next[operand]++);
                case SPIN_UNTIL_SET -> finish(value != 0, 0, next -> {});
                case TEST_AND_SET_LOCK -> finish(state[TAKEN] == 0, 0, next -> next[TAKEN] = 1);
                case TEST_AND_SET_UNLOCK -> finish(true, 0, next -> next[TAKEN] = 0);
                case LOCK -> finish(state[LOCKED] == 0, 0, next -> next[LOCKED] = 1);
                case UNLOCK -> finish(true, 0, next -> next[LOCKED] = 0);
                case TRY_LOCK -> {
                    finish(phase == 0 && state[LOCKED] != 0, 0, next -> {});
                    enter(phase == 0 && state[LOCKED] == 0, 1, next -> next[LOCKED] = 1);
                    finish(phase == 1, 1, next -> next[LOCKED] = 0);
                }
                case ACQUIRE -> {
                    finish(flagged, INTERRUPTED, next -> next[slot(self, FLAG)] = 0);
                    enter(phase == 0 && !flagged, 1, next -> {});
                    finish(phase == 1 && state[PERMITS] > 0, 0, next -> next[PERMITS]--);
                }
                case TRY_ACQUIRE -> finish(true, Math.min(1, state[PERMITS]), next -> next[PERMITS] = Math.max(0, next[PERMITS] - 1));
                case RELEASE -> finish(true, 0, next -> next[PERMITS]++);
                case PARK_UNTIL_SET -> {
                    finish((phase == 0 || flagged) && value != 0, 0, next -> {});
                    enter(phase == 0 && value == 0, 1, next -> {});
                    enter(phase == 1 && state[slot(self, PERMIT)] != 0, 0, next -> next[slot(self, PERMIT)] = 0);
                }
                case UNPARK -> finish(true, 0, next -> next[slot(operand, PERMIT)] = 1);
                case INTERRUPT -> finish(true, 0, next -> next[slot(operand, FLAG)] = 1);
                case WAIT_UNTIL_SET -> waitOnMonitor(value != 0);
                case NOTIFY -> notifyAnyWaiter();
            }
        }

        void waitOnMonitor(boolean isSet) {
            boolean free = state[MONITOR] == 0;
            enter(phase == 0 && free, TESTING, next -> next[MONITOR] = 1);
            finish(phase == TESTING && isSet, 0, next -> next[MONITOR] = 0);
            enter(phase == TESTING && !isSet, ABOUT_TO_WAIT, next -> {});
            enter(phase == ABOUT_TO_WAIT && !flagged, WAITING, next -> next[MONITOR] = 0);
            enter(phase == WAITING && flagged, LEAVING, next -> {});
            finish((phase == ABOUT_TO_WAIT && flagged) || (phase == LEAVING && free), INTERRUPTED, next -> {
                next[slot(self, FLAG)] = 0;
                next[MONITOR] = 0;
            });
        }

        void notifyAnyWaiter() {
            boolean nobodyWaits = true;
            for (int thread = 0; thread < program.length; thread++) {
                int phaseOfWaiter = slot(thread, PHASE);
                nobodyWaits &= state[phaseOfWaiter] != WAITING;
                finish(state[MONITOR] == 0 && state[phaseOfWaiter] == WAITING, 0, next -> next[phaseOfWaiter] = 0);
            }
            finish(state[MONITOR] == 0 && nobodyWaits, 0, next -> {});
        }

        void finish(boolean possible, int result, Consumer<int[]> effect) {
            enter(possible, 0, effect.andThen(next -> {
                next[slot(self, STEP)]++;
                next[slot(self, SEEN)] = next[slot(self, SEEN)] * 10 + result;
            }));
        }

        void enter(boolean possible, int nextPhase, Consumer<int[]> effect) {
            if (possible) {
                
                int[] next = state.clone();
                next[slot(self, PHASE)] = nextPhase;
                effect.accept(next); successors.add(next);
            }
        }
    }
}
