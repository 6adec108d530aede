package io.latchwork.cli.mutants;

import io.latchwork.cli.mutants.Trial.Status;
import io.latchwork.cli.report.Report;
import io.latchwork.cli.report.Report.Case;
import io.latchwork.cli.report.Report.Cell;
import io.latchwork.cli.report.Report.Details;
import io.latchwork.cli.report.Report.Finding;
import io.latchwork.cli.report.Report.Matrix;
import io.latchwork.cli.report.Tone;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Reports the mutants that nothing caught, and the score of each key. */
public record MutantsReport(List<Trial> trials) {
    /** Adds to the report. A mutant that was not caught counts for the exit status only up to the given tone. */
    public void addTo(Report report, Tone worst) {
        for (Trial trial : trials) {
            Tone tone = toneOf(trial.status());
            tone = tone.compareTo(worst) > 0 ? worst : tone;
            String news = trial.status() + ": " + trial.story();
            report.add(new Case(trial.key() + ".mutants", trial.name(), tone, news, trial.diff(), trial.seconds()));
            if (trial.status() == Status.SURVIVED || trial.status() == Status.UNFINISHED) {
                String key = trial.key().equals(Mutant.SHARED) ? "" : " " + trial.key();
                String repeat = "./latchwork bugs --mutants" + key + " --only " + trial.name();
                report.add(new Finding(
                        tone, trial.status() + " " + trial.name(), trial.story(), trial.diff(), null, repeat));
            }
        }
        report.add(new Matrix(
                "Mutants; the score is the share caught of those that were tried and are not equivalent",
                List.of("key", "mutants", "caught", "equivalent", "survived", "unfinished", "not tried", "score"),
                trials.stream().map(Trial::key).distinct().map(this::row).toList()));
        report.add(new Details(new Matrix(
                "Mutants that are recorded as changing no behaviour",
                List.of("mutant", "reason"),
                trials.stream()
                        .filter(trial -> trial.status() == Status.EQUIVALENT)
                        .map(trial -> List.of(Cell.plain(trial.name()), Cell.plain(trial.reason())))
                        .toList())));
        if (!trials.isEmpty()) {
            StringBuilder counts =
                    new StringBuilder("Mutants: " + count(Status.CAUGHT) + " of " + trials.size() + " caught");
            Stream.of(Status.values())
                    .filter(status -> status != Status.CAUGHT && count(status) > 0)
                    .forEach(status -> counts.append(", " + count(status) + " "
                            + status.name().toLowerCase(Locale.ROOT).replace('_', ' ')));
            report.conclude(counts + ".");
        }
    }

    private List<Cell> row(String key) {
        MutantsReport own = new MutantsReport(
                trials.stream().filter(trial -> trial.key().equals(key)).toList());
        long caught = own.count(Status.CAUGHT);
        long tried = caught + own.count(Status.SURVIVED) + own.count(Status.UNFINISHED);
        return Stream.of(
                        Stream.of(key, own.trials.size()),
                        Stream.of(Status.values()).map(own::count),
                        Stream.of(tried == 0 ? "-" : 100 * caught / tried + "%"))
                .<Object>flatMap(part -> part)
                .map(value -> Cell.plain(value.toString()))
                .toList();
    }

    private long count(Status status) {
        return trials.stream().filter(trial -> trial.status() == status).count();
    }

    private static Tone toneOf(Status status) {
        return switch (status) {
            case CAUGHT -> Tone.GOOD;
            case EQUIVALENT -> Tone.PLAIN;
            case SURVIVED -> Tone.BAD;
            case UNFINISHED, NOT_TRIED -> Tone.UNFINISHED;
        };
    }
}
