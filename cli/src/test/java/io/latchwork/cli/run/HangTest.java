package io.latchwork.cli.run;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.cli.Harness;
import io.latchwork.kit.Event;
import io.latchwork.kit.Request;
import io.latchwork.kit.Verdict;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;

class HangTest extends InScratch {
    private static final Duration SOON = Duration.ofSeconds(8);
    private static final Duration NEVER = Duration.ofHours(1);

    /** A harness whose first check sleeps or spins for ever, as its key says. */
    static final class Hanging {
        public static void main(String[] arguments) {
            Request request = Request.parse(arguments);
            List.of(Event.planned("first"), Event.planned("second"), Event.started("first"))
                    .forEach(request.events()::append);
            while (true) {
                if (request.key().equals("sleeps")) {
                    LockSupport.park();
                }
            }
        }
    }

    private void assertEndedWithItsStack(String key, Duration sleep, Duration silence, String why) throws Exception {
        List<String> command = List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-cp",
                System.getProperty("java.class.path"),
                Hanging.class.getName());
        List<Result> results = new JobRunner(job -> command, scratch, sleep, silence)
                .run(new Job(Harness.PROPERTIES, key, List.of(), false, 1), NEVER, result -> {})
                .results();
        assertEquals(
                List.of(Verdict.INCOMPLETE, Verdict.INCOMPLETE),
                results.stream().map(Result::verdict).toList());
        assertEquals("did not finish: it hangs, with " + why, results.get(0).bounds());
        assertTrue(results.get(0).detail().matches("(?s)\"main\"\n.*HangTest\\$Hanging\\.main\\S*"), results::toString);
        assertTrue(results.get(1).bounds().startsWith(JobRunner.NOT_STARTED));
    }

    @Test
    void aCheckThatSleepsIsEnded() throws Exception {
        assertEndedWithItsStack("sleeps", Duration.ofSeconds(3), NEVER, "every thread asleep for 3 s");
    }

    @Test
    void aCheckThatSpinsIsNotTakenToSleep() throws Exception {
        assertEndedWithItsStack("spins", Duration.ofSeconds(4), SOON, "no result for 8 s");
    }
}
