package io.latchwork.wal;

import io.latchwork.model.Model;
import org.junit.jupiter.api.Test;

/** Pairs of calls that the larger scenarios do not bring together. */
class SmallRacesCheck {
    @Test
    void cursorsComeAndGoWhileTheLogUsesThem() {
        Model.of(CursorUsers.class)
                .scripts(
                        "open | close-the-log",
                        "open | flush",
                        "close | discard",
                        "close | close-the-log",
                        "close-the-log | close-the-log",
                        "poll | poll",
                        "next | close")
                .goals("open; close-the-log", "refused; close-the-log", "poll; refused")
                .bounded(2);
    }

    @Test
    void aRecordIsHandedOverWhileTheFlusherTakesAnother() {
        Model.of(Bypassers.class)
                .scripts("append-a-large-one | sync")
                .goals("synced yzab")
                .complete();
    }

    @Test
    void anOnlookerSeesAFailureWithItsCauseAndCountsWithoutARace() {
        Model.of(Onlookers.class)
                .scripts("look | sync", "count | promise")
                .options(checker -> checker.lateTimeouts().spuriousWakeUps(0).weakFailures(0))
                .goals("look failed", "counted 0")
                .bounded(1);
    }

    @Test
    void aCloseStopsAnAppenderAndACourierAtAnyMoment() {
        Model.of(Closers.class)
                .scripts("append | seal", "hire deliver dismiss await")
                .options(checker -> checker.spuriousWakeUps(0).weakFailures(0))
                .goals("appended; seal", "refused; seal", "await")
                .bounded(2);
    }
}
