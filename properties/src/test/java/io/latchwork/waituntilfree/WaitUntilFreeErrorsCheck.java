package io.latchwork.waituntilfree;

import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.properties.Errors;
import io.latchwork.testing.Background;
import io.latchwork.testing.Rewritten;
import io.latchwork.testing.Victim;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(Rewritten.class)
class WaitUntilFreeErrorsCheck {
    @SuppressWarnings("StaticAssignmentOfThrowable") // made ahead, so that the job itself allocates nothing
    private static final IOException FAILURE = new IOException("the disk is gone");

    @Test
    void anErrorStrandsNobody() throws Exception {
        Errors.strikeEverywhere(List.of(
                victim -> runsAJobThatFails(victim, WaitUntilFree.failStop()),
                victim -> runsAJobThatFails(victim, afterOneFailure()),
                WaitUntilFreeErrorsCheck::waitsAndThenLeads));
    }

    private static WaitUntilFree afterOneFailure() {
        WaitUntilFree work = WaitUntilFree.retrying();
        assertThrows(
                ExecutionException.class,
                () -> work.ensure(() -> false, () -> {
                    throw new IOException("an earlier failure");
                }));
        return work;
    }

    private static void runsAJobThatFails(Victim victim, WaitUntilFree work) throws Exception {
        List<Background<?>> waiting = new ArrayList<>();
        victim.run(() -> {
            try {
                work.ensure(() -> false, () -> {
                    waiting.add(Background.run(() -> work.ensure(() -> false, () -> {}))
                            .asleep());
                    throw FAILURE;
                });
            } catch (ExecutionException e) {
                assertSame(FAILURE, e.getCause());
            }
        });
        for (Background<?> other : waiting) {
            assertSame(FAILURE, other.thrown().getCause(), "a failure was forgotten");
        }
        if (waiting.isEmpty()) {
            assertTrue(work.tryEnsure(() -> false, () -> {}), "the lock was left held");
        }
    }

    private static void waitsAndThenLeads(Victim victim) throws Exception {
        WaitUntilFree work = WaitUntilFree.failStop();
        List<Background<?>> waiting = new ArrayList<>();
        work.ensure(() -> false, () -> {
            victim.start(() -> work.tryEnsure(() -> false, () -> {}, Duration.ofMinutes(1)));
            waiting.add(Background.run(() -> work.ensure(() -> false, () -> {})).asleep());
        });
        victim.join();
        waiting.get(0).result();
        assertTrue(work.tryEnsure(() -> false, () -> {}), "the lock was left held");
    }
}
