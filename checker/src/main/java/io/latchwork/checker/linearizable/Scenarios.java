package io.latchwork.checker.linearizable;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;

/**
 * Makes the scenarios with a given number of calls, those with fewer threads first. Of scenarios that differ only in
 * which started thread is which, it makes one.
 *
 * <p>No scenario starts a single thread, since a scenario of two threads covers it: a client can force the one to go
 * first. See {@link Orders}.
 */
final class Scenarios {
    /** The most sequences of calls that one size may have. It then has about a million scenarios. */
    private static final int MAX_SEQUENCES = 200_000;

    private final Declaration declaration;
    private final List<Call> calls;

    /** The calls among which a thread chooses, with those that take a thread's number as the main thread makes them. */
    private final int[] choices;

    Scenarios(Declaration declaration, List<Call> calls) {
        this.declaration = declaration;
        this.calls = calls;
        this.choices = IntStream.range(0, calls.size())
                .filter(index -> calls.get(index).thread() <= 0)
                .toArray();
    }

    boolean areTooMany(int size) {
        return Math.pow(choices.length, size) > MAX_SEQUENCES;
    }

    List<Scenario> ofSize(int size) {
        List<int[]> shapes = new ArrayList<>(List.of(new int[] {size}));
        for (int threads = 2; threads <= declaration.threads; threads++) {
            for (int before = size - threads; before >= 0; before--) {
                int[] lengths = new int[threads + 1];
                lengths[0] = before;
                addShapes(lengths, 1, size - before, shapes);
            }
        }
        List<Scenario> scenarios = new ArrayList<>();
        for (int[] lengths : shapes) {
            int[] chosen = new int[size];
            do {
                if (isCanonical(lengths, chosen)) {
                    Scenario scenario = make(lengths, chosen);
                    if (declaration.keptToOneThread.stream().allMatch(names -> isKeptToOneThread(scenario, names))) {
                        scenarios.add(scenario);
                    }
                }
            } while (advance(chosen));
        }
        return scenarios;
    }

    /** Every order in which one thread could make the calls of one of the scenarios. */
    List<Scenario> sequencesFor(List<Scenario> scenarios) {
        if (choices.length == calls.size()) {
            return scenarios.stream().filter(each -> each.threads() == 1).toList();
        }
        Set<int[]> sequences = new TreeSet<>(Arrays::compare);
        for (Scenario scenario : scenarios) {
            int size =
                    IntStream.range(0, scenario.threads()).map(scenario::length).sum();
            interleave(scenario, new int[scenario.threads()], new int[size], 0, sequences);
        }
        return sequences.stream().map(Scenario::sequence).toList();
    }

    private static void interleave(Scenario scenario, int[] made, int[] order, int count, Set<int[]> sequences) {
        if (count == order.length) {
            sequences.add(order.clone());
        }
        int able = made[0] < scenario.length(0) ? 1 : scenario.threads();
        for (int thread = 0; thread < able; thread++) {
            if (made[thread] < scenario.length(thread)) {
                order[count] = scenario.call(thread, made[thread]++);
                interleave(scenario, made, order, count + 1, sequences);
                made[thread]--;
            }
        }
    }

    /** Shares out the calls that are left so that no thread has more than the one before it. */
    private static void addShapes(int[] lengths, int thread, int left, List<int[]> shapes) {
        if (thread == lengths.length) {
            if (left == 0) {
                shapes.add(lengths.clone());
            }
            return;
        }
        for (int length = 1; length <= Math.min(left, thread == 1 ? left : lengths[thread - 1]); length++) {
            lengths[thread] = length;
            addShapes(lengths, thread + 1, left - length, shapes);
        }
    }

    private boolean advance(int[] chosen) {
        for (int index = chosen.length - 1; index >= 0; index--) {
            chosen[index] = (chosen[index] + 1) % choices.length;
            if (chosen[index] != 0) {
                return true;
            }
        }
        return false;
    }

    /** Whether the started threads that make equally many calls are sorted. */
    private static boolean isCanonical(int[] lengths, int[] chosen) {
        int start = lengths[0];
        for (int thread = 1; thread + 1 < lengths.length; thread++) {
            int next = start + lengths[thread];
            if (lengths[thread] == lengths[thread + 1]
                    && Arrays.compare(chosen, start, next, chosen, next, next + lengths[thread]) > 0) {
                return false;
            }
            start = next;
        }
        return true;
    }

    private Scenario make(int[] lengths, int[] chosen) {
        int[] made = new int[chosen.length];
        int index = 0;
        for (int thread = 0; thread < lengths.length; thread++) {
            for (int position = 0; position < lengths[thread]; position++, index++) {
                int call = choices[chosen[index]];
                made[index] = calls.get(call).thread() == Call.ANY_THREAD ? call : call + thread;
            }
        }
        return new Scenario(lengths, made);
    }

    private boolean isKeptToOneThread(Scenario scenario, Set<String> names) {
        return IntStream.range(0, scenario.threads())
                        .filter(thread -> IntStream.range(0, scenario.length(thread))
                                .mapToObj(position -> calls.get(scenario.call(thread, position)))
                                .anyMatch(call -> names.contains(call.name())))
                        .count()
                <= 1;
    }
}
