package io.latchwork.checker.disk;

import io.latchwork.checker.execution.Action;
import io.latchwork.checker.execution.Execution;
import io.latchwork.checker.step.Bits;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * A moment at which the power can fail. One execution stands for many schedules, so a moment is not a point in a list.
 * It is any set of calls that holds all the causes of each.
 *
 * @param made which of the execution's calls had been made
 */
record Cut(List<Call> all, BitSet made, String printed) {
    /** The calls that change the disk, sync it or print. */
    static List<Call> callsOf(Execution execution) {
        List<Call> calls = new ArrayList<>();
        for (Action action : execution.actions()) {
            if (action.step.detail instanceof DiskCall what) {
                calls.add(new Call(action, what));
            }
        }
        return calls;
    }

    /** Every cut of these calls, those with fewer first. */
    static List<Cut> allOf(List<Call> calls) throws TooManyStates {
        List<BitSet> causes = new ArrayList<>();
        for (int later = 0; later < calls.size(); later++) {
            causes.add(new BitSet());
            for (int earlier = 0; earlier < later; earlier++) {
                causes.get(later).set(earlier, calls.get(earlier).isCauseOf(calls.get(later)));
            }
        }
        List<Cut> cuts = new ArrayList<>();
        Set<BitSet> seen = new HashSet<>();
        Deque<Cut> open = new ArrayDeque<>(List.of(new Cut(calls, new BitSet(), "")));
        for (Cut cut = open.poll(); cut != null; cut = open.poll()) {
            cuts.add(cut);
            BitSet missing = (BitSet) cut.made.clone();
            missing.flip(0, calls.size());
            for (int next = missing.nextSetBit(0); next >= 0; next = missing.nextSetBit(next + 1)) {
                Cut longer = causes.get(next).intersects(missing) ? null : cut.with(next);
                if (longer != null && seen.add(longer.made)) {
                    open.add(longer);
                }
            }
            if (seen.size() > TooManyStates.LIMIT) {
                throw TooManyStates.ofMoments();
            }
        }
        return cuts;
    }

    List<Call> calls() {
        return made.stream().mapToObj(all::get).toList();
    }

    /** Equal for cuts, of any executions, in which the same calls met the same disk and output. */
    long fingerprint() {
        return calls().stream()
                .mapToLong(call -> Bits.mix(call.action().event().value(), call.action().step.operand))
                .sum();
    }

    private Cut with(int next) {
        BitSet longer = (BitSet) made.clone();
        longer.set(next);
        return new Cut(
                all, longer, all.get(next).what() instanceof DiskCall.Print print ? printed + print.text() : printed);
    }
}
