package io.latchwork.transactions;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.latchwork.kit.Settings;
import io.latchwork.model.Model;
import java.util.List;
import org.junit.jupiter.api.Test;

class TransactionsCheck {
    private static Model tellers(String... scripts) {
        return Model.of(Tellers.class).scripts(scripts).with("flush", "works", "fails");
    }

    @Test
    void askingDuringACommit() {
        tellers("commit | ask")
                .goals("told COMMITTED, saw it", "told IN_PROGRESS, saw it", "UNKNOWN; told IN_PROGRESS")
                .complete();
    }

    @Test
    void waitingForATransaction() {
        tellers("commit | lock", "commit | await", "abort | lock")
                .goals("woke to COMMITTED", "woke to ABORTED", "UNKNOWN; stopped")
                .bounded(Settings.bound(2, 3));
    }

    @Test
    void twoCommits() {
        tellers("commit | write")
                .goals("COMMITTED; wrote", "UNKNOWN; UNKNOWN", "UNKNOWN; ABORTED")
                .bounded(Settings.bound(2, 3));
    }

    @Test
    void readersShareNothingThatTheyWrite() {
        Model.of(Tellers.class)
                .scripts("read:second read:second | read:third")
                .with("flush", "works")
                .complete()
                .forEach(result -> assertEquals(List.of(), List.copyOf(result.contended())));
    }

    @Test
    void threeThreads() {
        Model.of(Tellers.class)
                .scripts("commit | lock | ask", "commit | write | ask")
                .with("flush", "works")
                .bounded(Settings.bound(1, 2));
    }
}
