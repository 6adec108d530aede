package io.latchwork.transactions;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.testing.Fault;
import io.latchwork.testing.Rewritten;
import io.latchwork.transactions.Transactions.Client;
import io.latchwork.transactions.Transactions.Transaction;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** The heap or the stack runs out on a path that a client takes only in a race. */
@ExtendWith(Rewritten.class)
class SessionErrorsTest extends InMemory {
    private final Client<String> client = system.connect("client");

    /** The client has advertised the xmin of a snapshot that a commit has then replaced, so it must build another. */
    @Test
    void aFirstSnapshotThatFailsHalfWayIsNotLeftInTheMaking() throws Exception {
        Fault.ONE_ALLOCATION.atEachPoint(victim -> {
            try (Transaction<String> reader = client.begin()) {
                client.session.member.snapshot();
                write();
                boolean taken = victim.run(reader::snapshot) == null;
                assertEquals(taken, client.session.member.holdsSnapshot(), "a wait for older snapshots would not end");
            }
        });
    }

    /** The lock table relies on its callers to have checked that there is enough stack. */
    @Test
    void aWaiterThatIsShortOfStackFailsBeforeItShutsTheGate() throws Exception {
        Gate gate = system.connect("keeper").session.gate;
        Fault.FULL_STACK.atEachPoint(victim -> {
            AtomicBoolean firstLook = new AtomicBoolean(true);
            Throwable thrown = victim.run(() ->
                    gate.awaitWhile(() -> firstLook.getAndSet(false), client.session.internals, "it", Deadline.NEVER));
            assertTrue(thrown == null
                    || Arrays.stream(thrown.getStackTrace())
                            .noneMatch(frame -> frame.getClassName().endsWith(".LockTable")));
            gate.open();
        });
    }
}
