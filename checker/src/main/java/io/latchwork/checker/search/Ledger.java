package io.latchwork.checker.search;

import io.latchwork.checker.execution.Ending;
import java.util.List;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The parts of the main search, in the order in which a single worker would do them. Results count in that order, so
 * they are the same however the parts were shared out. Not thread-safe.
 */
final class Ledger {
    /** What is known of one part. */
    static final class Part {
        final Subtree subtree;
        private final Tally tally = new Tally();
        private long work;
        private double weightLeft;
        private boolean taken;
        private boolean over;
        private @Nullable Finding finding;

        private Part(Subtree subtree) {
            this.subtree = subtree;
            this.weightLeft = subtree.weight;
        }
    }

    /** The parts from the first that is not over. */
    private final TreeMap<Subtree, Part> open = new TreeMap<>();

    private final Tally settled = new Tally();
    private long settledWork;
    private long totalWork;
    private double totalWeight = 1;
    private @Nullable Finding finding;

    /** The first part that is known to have a finding. Nothing after it matters. */
    private @Nullable Subtree cutOff;

    void add(Subtree subtree) {
        if (!isMoot(subtree)) {
            open.put(subtree, new Part(subtree));
        }
    }

    /** Takes the first part that has no worker. */
    @Nullable
    Part take() {
        for (Part part : open.values()) {
            if (!part.taken) {
                part.taken = true;
                return part;
            }
        }
        return null;
    }

    boolean isMoot(Subtree subtree) {
        return finding != null || (cutOff != null && subtree.compareTo(cutOff) > 0);
    }

    /** Takes in what the job has done since it last reported. */
    void record(Part part, Job job) {
        if (job.restarted) {
            part.tally.clear();
            job.restarted = false;
        }
        part.tally.add(job.fresh);
        job.fresh.clear();
        totalWork += job.search().work() - part.work;
        part.work = job.search().work();
        part.weightLeft = job.over ? 0 : job.weightLeft();
        part.finding = job.finding != null ? job.finding : overflowOf(part.tally);
        part.over = job.over || part.finding != null;
        if (part.finding != null && !isMoot(part.subtree)) {
            cutOff = part.subtree;
            open.tailMap(cutOff, false).clear();
        }
        while (finding == null && !open.isEmpty() && open.firstEntry().getValue().over) {
            Part first = open.pollFirstEntry().getValue();
            settled.add(first.tally);
            settledWork += first.work;
            finding = first.finding != null ? first.finding : overflowOf(settled);
        }
    }

    boolean isOver() {
        return finding != null || open.isEmpty();
    }

    /** The finding that a single worker would have come to first, once nothing before it is left to do. */
    @Nullable
    Finding finding() {
        return finding;
    }

    /** The first finding that is known, even if an earlier one may yet come. */
    @Nullable
    Finding anyFinding() {
        return finding != null || cutOff == null ? finding : open.lastEntry().getValue().finding;
    }

    /** How far a single worker would have got with what is known: the work before the first gap. */
    long unbrokenWork() {
        return isOver() ? settledWork : settledWork + open.firstEntry().getValue().work;
    }

    long totalWork() {
        return totalWork;
    }

    /** What counts if the search is over, and otherwise all that has been done. */
    Tally tally() {
        Tally all = new Tally();
        all.add(settled);
        if (!isOver()) {
            open.values().forEach(part -> all.add(part.tally));
        }
        return all;
    }

    /** A guess, from the shape of the tree so far. */
    double fractionDone() {
        double left =
                open.values().stream().mapToDouble(part -> part.weightLeft).sum();
        totalWeight = Math.max(totalWeight, left);
        return 1 - left / totalWeight;
    }

    private static @Nullable Finding overflowOf(Tally tally) {
        Ending.GaveUp overflow = tally.overflow();
        return overflow == null ? null : new Finding(overflow, new Script(List.of()));
    }
}
