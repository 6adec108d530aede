package io.latchwork.checker;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Which memory orderings some scenarios need. Each volatile, acquire, release or opaque access and each fence in the
 * classes that they load, the JDK's apart, is made one step weaker as its class loads, and they are explored again.
 * {@link #toString} is the report for people.
 */
public final class Orderings {
    /** What came of weakening an access. */
    public enum Status {
        /** Every scenario still passes. They may be too small to need it. */
        NOT_SHOWN,
        /** No scenario fails, but one could not be explored to its end. */
        INCOMPLETE,
        /** A scenario fails. */
        NEEDED;

        /** As a report says it. */
        public String words() {
            return this == NEEDED ? "needed" : this == NOT_SHOWN ? "not shown to be needed" : name();
        }
    }

    /**
     * One way to weaken one access. An update has two: its acquire form and its release form.
     *
     * @param file the name of its source file
     * @param line its line there
     * @param access such as {@code setRelease} or {@code getVolatile of head}
     * @param weakenedTo such as {@code setOpaque}
     * @param status whether the scenarios need more than that
     * @param evidence the exploration that failed or did not finish
     */
    public record Site(
            String file, int line, String access, String weakenedTo, Status status, Optional<Result> evidence) {
        @Override
        public String toString() {
            return file + ":" + line + " " + access + " as " + weakenedTo + ": " + status.words()
                    + evidence.map(result -> " (" + result.reason() + ")").orElse("");
        }
    }

    private final List<Result> asWritten;
    private final List<Site> sites;
    private final List<String> notTried;

    Orderings(List<Result> asWritten, List<Site> sites, List<String> notTried) {
        this.asWritten = List.copyOf(asWritten);
        this.sites = List.copyOf(sites);
        this.notTried = List.copyOf(notTried);
    }

    /** Explores the scenarios as written, and then with each access weakened. A budget holds for each exploration. */
    public static Orderings of(Checker... scenarios) {
        OrderingTrials trials = new OrderingTrials();
        List.of(scenarios).forEach(scenario -> trials.run(scenario.plan));
        return trials.conclude();
    }

    /** Each scenario's result with nothing weakened. One that does not pass says nothing about orderings. */
    public List<Result> asWritten() {
        return asWritten;
    }

    /** In the order of files and lines. */
    public List<Site> sites() {
        return sites;
    }

    /** A line for each access that has no weaker form, and for each scenario that does not pass as written. */
    public List<String> notTried() {
        return notTried;
    }

    @Override
    public String toString() {
        List<String> lines = new ArrayList<>();
        sites.forEach(site -> lines.add(site.toString()));
        notTried.forEach(line -> lines.add("Not tried: " + line));
        long incomplete = count(Status.INCOMPLETE);
        lines.add(count(Status.NEEDED) + " needed, " + count(Status.NOT_SHOWN) + " not shown to be needed"
                + (incomplete > 0 ? ", " + incomplete + " incomplete." : "."));
        return String.join("\n", lines);
    }

    private long count(Status status) {
        return sites.stream().filter(site -> site.status == status).count();
    }
}
