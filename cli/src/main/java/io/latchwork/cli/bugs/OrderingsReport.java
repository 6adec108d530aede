package io.latchwork.cli.bugs;

import io.latchwork.checker.orderings.Access;
import io.latchwork.cli.check.CheckReport;
import io.latchwork.cli.report.Report;
import io.latchwork.cli.report.Report.Case;
import io.latchwork.cli.report.Report.Cell;
import io.latchwork.cli.report.Report.Finding;
import io.latchwork.cli.report.Report.Matrix;
import io.latchwork.cli.report.Report.Notes;
import io.latchwork.cli.report.Tone;
import io.latchwork.cli.run.Result;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Reports which orderings are needed. */
final class OrderingsReport {
    private OrderingsReport() {}

    static Report of(List<Site> sites, List<Result> baselines, List<Access> withNoWeakerForm) {
        Report report = new Report("bugs --orderings", sites);
        List<List<Cell>> rows = new ArrayList<>();
        for (Site site : sites) {
            Tone tone = tone(site.status());
            String status = words(site.status());
            Result check = site.check();
            String why = check == null ? "" : check.name() + ": " + check.bounds();
            String place = site.file().replaceFirst(".*/", "") + ":" + site.line();
            report.add(new Case(site.key() + ".orderings", site.name(), tone, (status + " " + why).strip(), "", 0));
            if (check != null) {
                String detail = Objects.requireNonNullElse(check.detail(), "");
                String repeat = "./latchwork bugs " + site.key() + " --orderings --only " + place;
                report.add(new Finding(tone, site.name() + ", " + status, why, detail, check.trace(), repeat));
            }
            rows.add(List.of(
                    Cell.plain(place),
                    Cell.plain(site.from()),
                    Cell.plain(site.to()),
                    new Cell(status, tone),
                    Cell.plain(check == null ? "" : check.name())));
        }
        report.add(new Matrix("", List.of("site", "access", "weakened to", "its ordering is", "by"), rows));

        List<String> left = new ArrayList<>();
        withNoWeakerForm.stream()
                .filter(access -> access.strength() != Access.Strength.PLAIN)
                .forEach(access -> left.add(access.whyNotWeakened()));
        for (Result result : baselines) {
            if (!result.verdict().passed()) {
                CheckReport.add(report, result);
                left.add(result.key() + ": " + result.name() + " is " + result.verdict() + " with nothing weakened");
            }
        }
        report.add(new Notes("Not tried", Tone.PLAIN, left));
        report.put("baseline", baselines);
        long incomplete = count(sites, Site.Status.INCOMPLETE);
        report.conclude(count(sites, Site.Status.NEEDED) + " needed, " + count(sites, Site.Status.NOT_SHOWN)
                + " not shown to be needed" + (incomplete > 0 ? ", " + incomplete + " incomplete." : "."));
        if (!baselines.stream().allMatch(result -> result.verdict().passed())) {
            report.conclude("Some keys were not tried.");
        }
        return report;
    }

    static String words(Site.Status status) {
        return switch (status) {
            case NEEDED -> "needed";
            case NOT_SHOWN -> "not shown to be needed";
            case INCOMPLETE -> "INCOMPLETE";
        };
    }

    private static Tone tone(Site.Status status) {
        return switch (status) {
            case NEEDED -> Tone.GOOD;
            case NOT_SHOWN -> Tone.WARNING;
            case INCOMPLETE -> Tone.UNFINISHED;
        };
    }

    private static long count(List<Site> sites, Site.Status status) {
        return sites.stream().filter(site -> site.status() == status).count();
    }
}
