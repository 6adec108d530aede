package io.latchwork.cli;

import io.latchwork.kit.Verdict;
import java.io.PrintWriter;
import java.util.List;
import java.util.stream.Stream;

/** What {@code check} prints at the end: the counter-examples, the table, and what was not checked. */
record CheckReport(List<Key> keys, List<Harness> harnesses, List<Result> results, List<NotChecked> notChecked) {
    private static final int LINE_WIDTH = 124;

    void print(PrintWriter out) {
        for (Result result : results) {
            if (!result.verdict().passed()) {
                out.println("\n" + result.verdict() + " " + result.key() + " " + result.harness() + " " + result.name()
                        + ": " + result.bounds());
                if (result.detail() != null) {
                    out.print(result.detail().indent(2));
                }
                if (result.repeat() != null) {
                    out.println("To repeat: " + result.repeat());
                }
            }
        }
        out.println();
        out.print(table());
        for (NotChecked check : notChecked) {
            out.println("Not checked here: " + check.key() + " " + check.harness() + " " + check.name() + ": "
                    + check.reason());
        }
        long failed = count(Verdict.FAILED);
        long incomplete = count(Verdict.INCOMPLETE);
        out.println((results.size() - failed - incomplete) + " passed, " + failed + " failed"
                + (incomplete > 0 ? ", " + incomplete + " incomplete" : ""));
        if (Result.worst(results).passed()) {
            out.println("Checked within these bounds.");
        }
        out.flush();
    }

    private long count(Verdict verdict) {
        return results.stream().filter(result -> result.verdict() == verdict).count();
    }

    private Table table() {
        Table table = new Table(
                Math.max(20, (LINE_WIDTH - 15) / harnesses.size() - 2),
                Stream.concat(Stream.of(""), harnesses.stream().map(Harness::toString))
                        .toList());
        for (Key key : keys) {
            table.add(Stream.concat(
                            Stream.of(key.toString()), harnesses.stream().map(harness -> cell(key, harness)))
                    .toList());
        }
        return table;
    }

    /** Returns the weakest verdict among the cell's checks, with the bounds of one that has it. */
    private String cell(Key key, Harness harness) {
        List<Result> checks = results.stream()
                .filter(result ->
                        result.key().equals(key.toString()) && result.harness().equals(harness.toString()))
                .toList();
        Verdict verdict = Result.worst(checks);
        return checks.stream()
                .filter(result -> result.verdict() == verdict)
                .findFirst()
                .map(result -> verdict + "\n" + result.bounds()
                        + (checks.size() > 1 ? "\n(weakest of " + checks.size() + " checks)" : ""))
                .orElse("-");
    }
}
