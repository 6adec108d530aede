package io.latchwork.groupcommit;

import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.testing.Fault;
import io.latchwork.testing.Rewritten;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(Rewritten.class)
class HeadroomAtEntryTest {
    @Test
    void aCommitThatIsShortOfStackNeitherKeepsTheLeadNorFailsTheLog() throws Exception {
        Fault.FULL_STACK.atEachPoint(victim -> {
            GroupCommit commit = GroupCommit.builder(upTo -> upTo).build();
            victim.run(() -> commit.awaitDurable(1));
            assertTrue(commit.tryAwaitDurable(2), "the victim still leads");
        });
    }
}
