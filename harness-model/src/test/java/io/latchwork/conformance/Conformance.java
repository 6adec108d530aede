package io.latchwork.conformance;

import io.latchwork.checker.execution.Ending;
import io.latchwork.checker.execution.Execution;
import io.latchwork.checker.execution.Observer;
import io.latchwork.kit.IncompleteCheck;
import io.latchwork.kit.Settings;
import io.latchwork.protocol.Protocol;
import io.latchwork.protocol.Size;
import io.latchwork.protocol.Step;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Replays the executions of one check on a protocol. It never stops the search, so that the checker can still find a
 * counter-example of its own, which says more.
 */
public final class Conformance {
    private static final int ACCESSES_SHOWN = 40;

    private final Mapping mapping;
    private final Protocol protocol;
    private final boolean needsEveryStep;
    private final Map<Integer, Matcher> matchers = new HashMap<>();
    private final LongAdder matched = new LongAdder();
    private final LongAdder unordered = new LongAdder();
    private final LongAdder outside = new LongAdder();
    private final AtomicLong stepsTaken = new AtomicLong();
    private final AtomicReference<String> parting = new AtomicReference<>();

    public Conformance(Mapping mapping, boolean needsEveryStep) {
        this.mapping = mapping;
        this.needsEveryStep = needsEveryStep;
        try {
            protocol = Protocol.read(Settings.sources(), mapping.key(), mapping.protocol());
        } catch (IOException | IllegalArgumentException e) {
            throw new IncompleteCheck("cannot read the protocol: " + e.getMessage(), e);
        }
    }

    /** Returns the observer for one case, whose first argument is a script. */
    public Observer observerOf(List<String> arguments) {
        if (mapping.outside().test(arguments)) {
            return (execution, ending) -> {
                outside.add(ending instanceof Ending.Passed ? 1 : 0);
                return ending;
            };
        }
        Matcher matcher = matchers.computeIfAbsent(
                Mapping.threadsOf(arguments),
                threads -> new Matcher(protocol, new Size(threads, mapping.max()), mapping.silent(), needsEveryStep));
        Matcher.Possible start = matcher.start(mapping.given().apply(arguments));
        return (execution, ending) -> {
            if (ending instanceof Ending.Passed && parting.get() == null) {
                replay(execution, start, arguments);
            }
            return ending;
        };
    }

    /** Throws if the code and the model have parted. */
    public void requireAgreement() {
        if (parting.get() != null) {
            throw new AssertionError(parting.get());
        }
    }

    /** Says what was replayed, or throws if that is not enough. */
    public String conclude() {
        requireAgreement();
        if (matched.sum() + outside.sum() == 0) {
            throw new IncompleteCheck("no execution was replayed on " + name(), null);
        }
        List<String> missed = IntStream.range(
                        0, needsEveryStep ? protocol.steps().size() : 0)
                .filter(step -> (stepsTaken.get() & 1L << step) == 0)
                .mapToObj(protocol.steps()::get)
                .map(Step::title)
                .toList();
        if (!missed.isEmpty()) {
            throw new AssertionError("no execution took these steps of " + name() + ": " + String.join(", ", missed));
        }
        return String.format(Locale.ROOT, "%,d replays on %s", matched.sum(), name())
                + (needsEveryStep ? ", taking all its " + protocol.steps().size() + " steps" : "")
                + ifAny(unordered, "NOT replayed because of stale reads")
                + ifAny(outside, "NOT replayed because they use what the protocol leaves out");
    }

    private static String ifAny(LongAdder count, String what) {
        return count.sum() == 0 ? "" : String.format(Locale.ROOT, ", %,d %s", count.sum(), what);
    }

    private void replay(Execution execution, Matcher.Possible start, List<String> arguments) {
        Optional<List<Access>> order = Interleaving.of(execution, mapping.fields());
        if (order.isEmpty()) {
            unordered.increment();
            return;
        }
        List<Access> accesses = order.get();
        Mapping.Reader reader = mapping.readers().get();
        List<Observation> observations = new ArrayList<>();
        Matcher.Possible possible = start;
        for (Observation observation : reader.setUp(arguments, accesses)) {
            possible = possible.after(observation);
        }
        for (int i = 0; i < accesses.size(); i++) {
            observations.clear();
            reader.read(accesses.get(i), observations::add);
            for (Observation observation : observations) {
                Matcher.Possible next = possible.after(observation);
                if (next.isEmpty()) {
                    String where = "where " + accesses.get(i) + ": " + possible.objectionTo(observation);
                    part(where, arguments, accesses.subList(0, i + 1), possible);
                    return;
                }
                possible = next;
            }
        }
        if (possible.atRest().isEmpty()) {
            part("at the end: the model's threads have steps left", arguments, accesses, possible);
            return;
        }
        matched.increment();
        if (needsEveryStep) {
            stepsTaken.accumulateAndGet(possible.atRest().stepsTaken(), (a, b) -> a | b);
        }
    }

    private void part(String where, List<String> arguments, List<Access> accesses, Matcher.Possible before) {
        String story = accesses.stream()
                .skip(Math.max(0, accesses.size() - ACCESSES_SHOWN))
                .map(access -> "  " + access)
                .collect(Collectors.joining("\n"));
        parting.compareAndSet(
                null,
                "the code parts from " + name() + " " + where + "\nThe last accesses, with the arguments " + arguments
                        + ":\n" + story + "\nThe model had come to:\n" + before);
    }

    private String name() {
        return mapping.protocol() + Protocol.SUFFIX;
    }
}
