package io.latchwork.checker.linearizable;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/** What the rounds on the specification have found out: its behaviour, and how to make samples of its results. */
final class Specification {
    private static final int MAX_SAMPLES = 500;

    private static final Comparator<int[]> SHORTEST_FIRST =
            Comparator.<int[]>comparingInt(history -> history.length).thenComparing(Arrays::compare);

    private final List<int[]> sampleHistories = new ArrayList<>();

    /** By its text, each result that is like no sample, with the shortest sequence of calls that ends in it. */
    private final Map<String, int[]> strangers = new ConcurrentSkipListMap<>();

    private final Behaviour behaviour = new Behaviour(Value.NOTHING);

    Behaviour behaviour() {
        return behaviour;
    }

    List<int[]> sampleHistories() {
        return List.copyOf(sampleHistories);
    }

    /** Notes what the specification did on one thread. Several workers call this at once. */
    void note(List<Invocation> sequence) {
        for (int index = 0; index < sequence.size(); index++) {
            Invocation call = sequence.get(index);
            if (call.hasReturned() && call.result().hasStranger()) {
                int[] history = sequence.subList(0, index + 1).stream()
                        .mapToInt(Invocation::call)
                        .toArray();
                strangers.merge(call.result().text(), history, BinaryOperator.minBy(SHORTEST_FIRST));
                return;
            }
        }
        behaviour.add(sequence);
    }

    /** Whether the last round met results that are like no sample, so that it must be run again with more. */
    boolean lacksSamples() {
        return !strangers.isEmpty();
    }

    /** Returns why samples will not help, or null if they may. */
    @Nullable
    String takeSamples(List<Call> calls) {
        for (Map.Entry<String, int[]> stranger : strangers.entrySet()) {
            int[] history = stranger.getValue();
            if (sampleHistories.stream().anyMatch(known -> Arrays.equals(known, history))) {
                return calls.get(history[history.length - 1]) + " returns " + CallTable.oneLine(stranger.getKey())
                        + ", which does not equal what the same calls return on another instance, so results cannot be"
                        + " compared; give its class an equals method, or return its contents";
            }
        }
        sampleHistories.addAll(strangers.values());
        strangers.clear();
        return sampleHistories.size() > MAX_SAMPLES
                ? "the operations return more than " + MAX_SAMPLES + " different objects; return strings or lists"
                : null;
    }
}
