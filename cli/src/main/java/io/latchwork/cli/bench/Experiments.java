package io.latchwork.cli.bench;

import io.latchwork.cli.Key;
import java.util.List;
import java.util.Optional;

/** The experiments from PostgreSQL's mailing list that {@code bench --experiments} repeats. */
final class Experiments {
    record Experiment(Key key, String title) {}

    static final List<Experiment> ALL = List.of(
            new Experiment(Key.LAZYVXID, "A. Fast path and lazy VXID"),
            new Experiment(Key.WAITUNTILFREE, "B. Wait until free"),
            new Experiment(Key.GROUPCOMMIT, "C. Delay and timer"),
            new Experiment(Key.GROUPCLOG, "D. Group update"),
            new Experiment(Key.PROCARRAY, "E. Padding"));

    private Experiments() {}

    static Optional<String> title(String key) {
        return ALL.stream()
                .filter(each -> each.key().toString().equals(key))
                .map(Experiment::title)
                .findFirst();
    }
}
