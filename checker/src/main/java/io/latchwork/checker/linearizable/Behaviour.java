package io.latchwork.checker.linearizable;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that the specification has been seen to do after some sequence of calls. A call may have several results, as one
 * with a weak compare-and-set has, and each of them is then allowed. Several workers add to it at once.
 */
final class Behaviour {
    private record Done(int call, String result) {}

    private final Map<Done, Behaviour> after = new ConcurrentHashMap<>(2);
    private volatile Set<Integer> blocked = Set.of();
    private final Value lastResult;

    Behaviour(Value lastResult) {
        this.lastResult = lastResult;
    }

    /** Adds what one thread did. Only its last call may not have returned. */
    void add(List<Invocation> sequence) {
        Behaviour state = this;
        for (Invocation next : sequence) {
            if (next.hasReturned()) {
                state = state.after.computeIfAbsent(done(next), key -> new Behaviour(next.result()));
            } else {
                state.addBlocked(next.call());
            }
        }
    }

    /** Null if the call cannot have that result here. */
    @Nullable
    Behaviour after(Invocation invocation) {
        return after.get(done(invocation));
    }

    boolean blocks(int call) {
        return blocked.contains(call);
    }

    /** What the call can come to here. */
    List<Value> results(int call) {
        return after.entrySet().stream()
                .filter(entry -> entry.getKey().call == call)
                .map(entry -> entry.getValue().lastResult)
                .toList();
    }

    private synchronized void addBlocked(int call) {
        blocked = Stream.concat(blocked.stream(), Stream.of(call)).collect(Collectors.toUnmodifiableSet());
    }

    private static Done done(Invocation invocation) {
        return new Done(invocation.call(), invocation.result().key());
    }
}
