package io.latchwork.lwlock;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.latchwork.checker.Result;
import io.latchwork.lwlock.LWLock.Policy;
import io.latchwork.model.Clients;
import io.latchwork.model.Model;
import io.latchwork.model.PassingParker;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** The state word often returns to an earlier value, so a call must decide on the one reading that it then updates. */
class StateWordCheck {
    /**
     * Single calls, which keep what they take, on a lock that starts {@code free} or {@code exclusive}. A call that has
     * to sleep gives up at once. The arguments are a script and that first state.
     */
    public static final class Calls extends Clients implements PassingParker {
        private static final int WRITER = 100;

        private final LWLock lock = LWLockOperations.lock(Policy.FAIR_TO_WRITERS, 0, this);
        private final AtomicInteger holds = new AtomicInteger();

        public Calls(String... arguments) {
            super(arguments[0]);
            if (arguments[1].equals("exclusive")) {
                lock.lockExclusive();
                holds.set(WRITER);
            }
        }

        @Override
        protected String perform(String operation) {
            if (operation.equals("describe")) {
                return describe();
            }
            try {
                holds.addAndGet(call(operation));
                return "done";
            } catch (IllegalMonitorStateException | InterruptedException refused) {
                return "refused";
            }
        }

        /** Returns the change in holds. */
        private int call(String operation) throws InterruptedException {
            return switch (operation) {
                case "try-shared" -> lock.tryLockShared() ? 1 : 0;
                case "try-exclusive" -> lock.tryLockExclusive() ? WRITER : 0;
                case "or-wait" -> lock.lockExclusiveOrWaitInterruptibly() ? WRITER : 0;
                case "shared" -> {
                    lock.lockSharedInterruptibly();
                    yield 1;
                }
                case "exclusive" -> {
                    lock.lockExclusiveInterruptibly();
                    yield WRITER;
                }
                case "downgrade" -> {
                    lock.downgrade();
                    yield 1 - WRITER;
                }
                case "unlock-shared" -> {
                    lock.unlockShared();
                    yield -1;
                }
                default -> {
                    lock.unlockExclusive();
                    yield -WRITER;
                }
            };
        }

        private String describe() {
            String text = lock.toString();
            return text.substring(text.indexOf('['));
        }

        @Override
        public void park(Object blocker) {
            Thread.currentThread().interrupt();
        }

        @Override
        protected String atRest() {
            int held = holds.get();
            require(held >= 0 && held <= WRITER, "Exclusion: the calls that succeeded add up to no legal holders");
            String expected = held == 0 ? "[free]" : held == WRITER ? "[exclusive]" : "[" + held + " shared]";
            require(describe().equals(expected), "QueueFlags: the state word does not show just the holders at rest");
            return "";
        }
    }

    private static Model calls(String start, String... scripts) {
        return Model.of(Calls.class).scripts(scripts).with("start", start);
    }

    @Test
    void aHolderComesAndGoesDuringACall() {
        Model.of(Calls.class)
                .scripts(
                        "try-shared | unlock-exclusive try-exclusive",
                        "try-exclusive | unlock-exclusive try-exclusive",
                        "unlock-shared | unlock-exclusive try-exclusive",
                        "unlock-shared | try-shared unlock-shared",
                        "shared | unlock-exclusive try-exclusive",
                        "exclusive | unlock-exclusive try-shared unlock-shared")
                .with("start", "free", "exclusive")
                .goals("refused")
                .complete();
    }

    @Test
    void aWaiterComesAndGoesDuringACall() {
        calls("exclusive", "downgrade | shared", "unlock-exclusive | shared", "shared | shared", "or-wait | exclusive")
                .goals("refused")
                .complete();
    }

    @Test
    void aDescriptionIsOfOneInstant() {
        List<Result> results = calls(
                        "exclusive",
                        "describe | downgrade exclusive unlock-shared try-exclusive or-wait",
                        "describe | shared | unlock-exclusive")
                .complete();
        assertDescribed(
                results.get(0),
                "[exclusive]",
                "[exclusive, until-free waiters queued]",
                "[1 shared]",
                "[1 shared, waiters queued, new readers held back]",
                "[1 shared, waiters queued]",
                "[free]");
        assertDescribed(
                results.get(1),
                "[exclusive]",
                "[exclusive, waiters queued]",
                "[free, waiters queued]",
                "[free, 1 woken]",
                "[free]",
                "[1 shared]");
    }

    private static void assertDescribed(Result result, String... expected) {
        Set<String> texts = new TreeSet<>();
        result.outcomes().forEach(outcome -> texts.add(outcome.substring(0, outcome.indexOf(';'))));
        assertEquals(new TreeSet<>(List.of(expected)), texts);
    }
}
