package io.latchwork.cli.explore;

import io.latchwork.checker.Orderings;
import io.latchwork.checker.Result;
import io.latchwork.cli.report.Report;
import io.latchwork.cli.report.Report.Case;
import io.latchwork.cli.report.Report.Cell;
import io.latchwork.cli.report.Report.Matrix;
import io.latchwork.cli.report.Report.Notes;
import io.latchwork.cli.report.Tone;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A row of {@code explore --orderings}, as it appears in JSON.
 *
 * @param check the exploration that failed or did not finish
 */
record Weakened(
        String name,
        String file,
        int line,
        String from,
        String to,
        Orderings.Status status,
        @Nullable Explored check) {
    static void addTo(Report report, Orderings orderings) {
        List<Weakened> all = new ArrayList<>();
        List<List<Cell>> rows = new ArrayList<>();
        for (Orderings.Site site : orderings.sites()) {
            String place = site.file() + ":" + site.line();
            String name = place + " " + site.access() + " as " + site.weakenedTo();
            String status = site.status().words();
            Tone tone = switch (site.status()) {
                case NEEDED -> Tone.GOOD;
                case NOT_SHOWN -> Tone.WARNING;
                case INCOMPLETE -> Tone.UNFINISHED;
            };
            Result evidence = site.evidence().orElse(null);
            Explored check = evidence == null ? null : Explored.of(evidence.scenario(), evidence);
            all.add(new Weakened(
                    name, site.file(), site.line(), site.access(), site.weakenedTo(), site.status(), check));
            report.add(new Case("explore.orderings", name, tone, status, "", 0));
            if (evidence != null) {
                report.add(Findings.of(tone, name + ", " + status, evidence));
            }
            rows.add(List.of(
                    Cell.plain(place),
                    Cell.plain(site.access()),
                    Cell.plain(site.weakenedTo()),
                    new Cell(status, tone)));
        }
        report.add(new Matrix("Orderings", List.of("site", "access", "weakened to", "its ordering is"), rows));
        report.add(new Notes("Not tried", Tone.PLAIN, orderings.notTried()));
        report.put("orderings", all);
    }
}
