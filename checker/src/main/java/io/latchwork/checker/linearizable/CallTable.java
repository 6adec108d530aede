package io.latchwork.checker.linearizable;

import io.latchwork.checker.CounterExample;
import io.latchwork.checker.execution.Ending;
import io.latchwork.checker.execution.Execution;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;

/** The calls of a failed execution in a lane for each thread. A call is drawn below all that came before it. */
final class CallTable {
    private static final int MAX_TEXT = 80;
    private static final int GAP = 3;

    private final Round round;
    private final List<Invocation> made;
    private final Behaviour specification;
    private final Orders orders;

    CallTable(Round round, Execution execution, Behaviour specification) {
        this.round = round;
        this.made = Invocation.allIn(execution);
        this.specification = specification;
        this.orders = new Orders(execution, made, specification);
    }

    /** The user's text, cut to what fits in a lane. */
    static String oneLine(String text) {
        String line = text.replace("\n", "\\n").replace("\r", "\\r").replaceAll("\\p{Cntrl}", "?");
        return line.length() <= MAX_TEXT ? line : line.substring(0, MAX_TEXT) + "...";
    }

    CounterExample addTo(CounterExample story, Ending.Failure failure) {
        if (made.isEmpty()) {
            return story;
        }
        List<Invocation> wronglyBlocked = failure instanceof Ending.Stuck
                ? made.stream().filter(round::isWronglyBlocked).toList()
                : List.of();
        boolean isUnexplained =
                failure instanceof Ending.Unexplained || (failure instanceof Ending.Stuck && wronglyBlocked.isEmpty());
        List<Orders.Forced> forced =
                isUnexplained ? Objects.requireNonNullElse(orders.findUnexplained(), List.of()) : List.of();
        List<String> lines = lanes(orders.depths(forced));
        forced.forEach(pair -> lines.add(name(pair.first()) + " returned before " + name(pair.second()) + " began."));
        if (failure instanceof Ending.Stuck && isUnexplained) {
            lines.add("No order of the calls explains their results and leaves the others blocked.");
        } else if (isUnexplained && made.stream().allMatch(call -> call.thread() == 0)) {
            lines.add(whatTheSpecificationDoes());
        }
        wronglyBlocked.stream()
                .filter(call -> made.stream().allMatch(any -> any.thread() == 0))
                .forEach(call -> lines.add("If " + round.calls.get(call.call()).name()
                        + " is meant to block, let it declare InterruptedException, or name it in blocking()."));
        lines.addAll(story.details());
        return new CounterExample(story.kind(), story.summary(), lines, story.threads(), story.steps());
    }

    private List<String> lanes(int[] depths) {
        int threads = 1 + made.stream().mapToInt(Invocation::thread).max().orElseThrow();
        String[][] cells = new String[2 + Arrays.stream(depths).max().orElseThrow()][threads];
        Arrays.stream(cells).forEach(row -> Arrays.fill(row, ""));
        Arrays.setAll(cells[0], Client::nameOf);
        for (int index = 0; index < made.size(); index++) {
            cells[1 + depths[index]][made.get(index).thread()] =
                    oneLine(made.get(index).describe(round.calls));
        }
        List<String> lines = new ArrayList<>();
        for (String[] row : cells) {
            StringBuilder line = new StringBuilder();
            for (int thread = 0; thread < threads; thread++) {
                line.append(row[thread]).append(" ".repeat(width(cells, thread) + GAP - row[thread].length()));
            }
            lines.add(line.toString().stripTrailing());
        }
        return lines;
    }

    private static int width(String[][] cells, int thread) {
        return Arrays.stream(cells).mapToInt(row -> row[thread].length()).max().orElseThrow();
    }

    /** Says where one thread's calls part from the specification. */
    private String whatTheSpecificationDoes() {
        Behaviour state = specification;
        for (Invocation call : made) {
            Behaviour next = state.after(call);
            if (next == null) {
                String results = state.results(call.call()).stream()
                        .map(result -> result.text().isEmpty() ? "no exception" : oneLine(result.text()))
                        .sorted()
                        .collect(Collectors.joining(" or "));
                return "In the specification, " + round.calls.get(call.call())
                        + (results.isEmpty() ? " blocks." : " comes to: " + results);
            }
            state = next;
        }
        throw new IllegalStateException("the specification explains the calls");
    }

    private String name(Invocation call) {
        return Client.nameOf(call.thread()) + "'s "
                + oneLine(round.calls.get(call.call()).toString());
    }
}
