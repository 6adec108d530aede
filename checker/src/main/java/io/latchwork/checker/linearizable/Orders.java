package io.latchwork.checker.linearizable;

import io.latchwork.checker.execution.Action;
import io.latchwork.checker.execution.Execution;
import io.latchwork.checker.memory.Event;
import io.latchwork.checker.memory.Location;
import io.latchwork.checker.step.Operation;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether one execution is linearizable, as Relinche does (Golovin et al., POPL 2025).
 *
 * <p>The order in which the search added the events means nothing, since one graph stands for many runs. A call comes
 * before another if its return happens before the other's beginning. It also does if a client has <em>forced</em> that,
 * by a release after the one and an acquire before the other. A client could have forced a set of such pairs if the
 * graph stays consistent with them. For each such set, the specification must give the same results in some sequence
 * that keeps those pairs, and after it must block in every call that has not returned.
 *
 * <p>The search for a set that no sequence keeps goes like this. Find a sequence that keeps the pairs so far. Any set that
 * rules it out reverses two of its calls, so try each way of doing that. Most pairs are refuted by two accesses alone,
 * and the whole graph is consulted only once no sequence is left.
 *
 * <p>A relation is a {@code long} with a byte for each call, in which a bit is set for each call that comes before it.
 */
final class Orders {
    /** A client has made the first call return before the second began. */
    record Forced(Invocation first, Invocation second) {}

    private static final int ROW = 0xFF;
    private static final long FIRST_COLUMN = 0x0101_0101_0101_0101L;

    private final Execution execution;
    private final List<Invocation> calls;
    private final Behaviour specification;
    private final long happensBefore;
    private final int returned;
    private final List<Forced> forced = new ArrayList<>();

    Orders(Execution execution, List<Invocation> calls, Behaviour specification) {
        this.execution = execution;
        this.calls = calls;
        this.specification = specification;
        long order = 0;
        int count = 0;
        for (int first = 0; first < calls.size(); first++) {
            count += calls.get(first).hasReturned() ? 1 : 0;
            for (int second = 0; second < calls.size(); second++) {
                if (calls.get(first).hasReturned()
                        && calls.get(first)
                                .returned()
                                .event()
                                .happensBeforeOrIs(calls.get(second).begin().event())) {
                    order |= pair(first, second);
                }
            }
        }
        happensBefore = order;
        returned = count;
    }

    /** Null if the execution is linearizable. Otherwise pairs with which it is not, of which none can be left out. */
    @Nullable
    List<Forced> findUnexplained() {
        if (!rulesOutEverySequence(happensBefore, refutedPairs())) {
            return null;
        }
        for (Forced each : List.copyOf(forced)) {
            forced.remove(each);
            if (findSequence(orderWith(forced), specification, 0, new int[calls.size()])) {
                forced.add(each);
            }
        }
        return forced;
    }

    /** For each call, the length of the longest chain of calls that come before it. */
    int[] depths(List<Forced> pairs) {
        long order = orderWith(pairs);
        int[] depths = new int[calls.size()];
        for (int pass = 0; pass < calls.size(); pass++) {
            for (int first = 0; first < calls.size(); first++) {
                for (int second = 0; second < calls.size(); second++) {
                    if ((order & pair(first, second)) != 0) {
                        depths[second] = Math.max(depths[second], depths[first] + 1);
                    }
                }
            }
        }
        return depths;
    }

    /** Whether more pairs, none of them in {@code excluded}, can be forced so as to leave no sequence. */
    private boolean rulesOutEverySequence(long order, long excluded) {
        int[] sequence = new int[calls.size()];
        if (!findSequence(order, specification, 0, sequence)) {
            return forced.isEmpty() || ForcedGraph.isConsistent(execution, forced);
        }
        long tried = excluded;
        for (int late = 1; late < returned; late++) {
            for (int early = 0; early < late; early++) {
                int first = sequence[late];
                int second = sequence[early];
                long stronger = with(order, first, second);
                if ((order & pair(second, first)) == 0 && (stronger & tried) == 0) {
                    forced.add(new Forced(calls.get(first), calls.get(second)));
                    if (rulesOutEverySequence(stronger, tried)) {
                        return true;
                    }
                    forced.remove(forced.size() - 1);
                    tried |= pair(first, second);
                }
            }
        }
        return false;
    }

    /** Extends the sequence, which has the calls in {@code placed} and has brought the specification to the state. */
    private boolean findSequence(long order, Behaviour state, int placed, int[] sequence) {
        boolean isWhole = true;
        for (int next = 0; next < calls.size(); next++) {
            Invocation call = calls.get(next);
            if (!call.hasReturned()) {
                isWhole &= state.blocks(call.call());
            } else if ((placed & 1 << next) == 0) {
                isWhole = false;
                Behaviour after = (before(order, next) & ~placed) == 0 ? state.after(call) : null;
                sequence[Integer.bitCount(placed)] = next;
                if (after != null && findSequence(order, after, placed | 1 << next, sequence)) {
                    return true;
                }
            }
        }
        return isWhole;
    }

    /** The pairs that coherence forbids: an access of the second call comes before one of the first at some variable. */
    private long refutedPairs() {
        byte[] callsByStamp = callsByStamp();
        long refuted = 0;
        for (Action access : execution.actions()) {
            int own = access.isAccess() ? callsByStamp[access.event().stamp()] - 1 : -1;
            if (own < 0) {
                continue;
            }
            Event event = access.event();
            Event source = event.source();
            int seen = event.writes() || source == null ? event.position() : source.position();
            Location location = access.variable().location;
            for (int position = 1; position < location.writeCount(); position++) {
                Event write = location.write(position);
                int other = write.thread() == event.thread() ? -1 : callsByStamp[write.stamp()] - 1;
                if (other >= 0) {
                    refuted |= position <= seen ? pair(own, other) : pair(other, own);
                }
            }
        }
        return refuted;
    }

    /** By the stamp of each coherent access, 1 more than the call that it is part of. It is 0 for all other events. */
    private byte[] callsByStamp() {
        byte[] byStamp = new byte[execution.eventCount() + 1];
        byte[] present = new byte[execution.threads().size()];
        int begun = 0;
        for (Action action : execution.actions()) {
            if (ForcedGraph.isCoherent(action)) {
                byStamp[action.event().stamp()] = present[action.thread];
            } else if (begun < calls.size() && calls.get(begun).begin() == action) {
                present[action.thread] = (byte) ++begun;
            } else if (action.step.operation == Operation.RETURN) {
                present[action.thread] = 0;
            }
        }
        return byStamp;
    }

    private long orderWith(List<Forced> pairs) {
        long order = happensBefore;
        for (Forced each : pairs) {
            order = with(order, calls.indexOf(each.first), calls.indexOf(each.second));
        }
        return order;
    }

    /** Adds a pair to a transitive relation, and keeps it transitive. */
    private static long with(long order, int first, int second) {
        long fromSecondOn = (order >>> second & FIRST_COLUMN) | pair(0, second);
        return order | fromSecondOn * (before(order, first) | 1 << first);
    }

    private static int before(long order, int call) {
        return (int) (order >>> (call * Byte.SIZE)) & ROW;
    }

    private static long pair(int first, int second) {
        return 1L << (second * Byte.SIZE + first);
    }
}
