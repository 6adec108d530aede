package io.latchwork.readmostly;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;

class LedgerTest {
    private final Ledger ledger = new Ledger();

    @Test
    void eachTicketIsNewAndWorksOnceInAnyOrder() {
        Random random = new Random(1);
        List<Long> out = new ArrayList<>();
        Set<Long> issued = new HashSet<>();
        for (int step = 0; step < 2000; step++) {
            if (out.isEmpty() || random.nextInt(5) < 3) {
                long ticket = ledger.issue();
                assertEquals(Tickets.IN_LEDGER, ticket & Tickets.KIND);
                assertTrue(issued.add(ticket));
                out.add(ticket);
            } else {
                long ticket = out.remove(random.nextInt(out.size()));
                assertTrue(ledger.redeem(ticket));
                assertFalse(ledger.redeem(ticket));
            }
        }
        for (long ticket : issued) {
            assertEquals(out.contains(ticket), ledger.redeem(ticket));
        }
    }

    /** The arrays that it has outgrown add up to no more than the last, which takes 16 bytes for a reader at most. */
    @Test
    void growsOnlyWithTheTicketsThatAreOutAtOnce() {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        long[] tickets = new long[3000];
        long before = threads.getCurrentThreadAllocatedBytes();
        for (int round = 0; round < 10; round++) {
            for (int i = 0; i < tickets.length; i++) {
                tickets[i] = ledger.issue();
            }
            for (long ticket : tickets) {
                ledger.redeem(ticket);
            }
        }
        long bytes = threads.getCurrentThreadAllocatedBytes() - before;
        assertTrue(bytes <= 2L * 16 * tickets.length, bytes + " bytes");
    }
}
