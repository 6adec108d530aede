package io.latchwork.readmostly;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.internal.Margins;
import io.latchwork.internal.Parker;
import io.latchwork.internal.Stopwatch;
import io.latchwork.lwlock.LWLock;
import io.latchwork.testing.Background;
import java.util.Arrays;
import org.junit.jupiter.api.Test;

class SlotsTest {
    private final long[] table = Slots.newTable(Slots.MOST);

    @Test
    void aSlotIsClaimedMovedAndFreedAndThenHasANewTicket() {
        for (int slot = 0; slot < Slots.MOST; slot++) {
            assertFalse(Slots.move(table, slot));
            long first = Slots.claim(table, slot);
            assertEquals(slot, Slots.slotOf(first));
            assertEquals(Tickets.NONE, Slots.claim(table, slot));
            assertFalse(Slots.freeMoved(table, first));
            assertTrue(Slots.free(table, first));

            long second = Slots.claim(table, slot);
            assertTrue(Slots.move(table, slot));
            assertEquals(Tickets.NONE, Slots.claim(table, slot));
            assertFalse(Slots.isFree(table, slot) || Slots.free(table, second) || Slots.freeMoved(table, first));
            assertTrue(Slots.freeMoved(table, second));
            assertTrue(Slots.isFree(table, slot));

            long third = Slots.claim(table, slot);
            assertEquals(slot, Slots.slotOf(third));
            assertNotEquals(first, second);
            assertEquals(second - first, third - second, "a ticket comes back early");
        }
    }

    @Test
    void eachSlotHasItsOwnCacheLinesAndItsOwnCountOfWrites() {
        for (int slot = 0; slot < Slots.MOST; slot++) {
            long[] before = table.clone();
            long ticket = Slots.claim(table, slot);
            int word = Arrays.mismatch(before, table);
            assertEquals((slot + 1) * Margins.LONGS, word);

            before = table.clone();
            assertEquals(1, Slots.countWrite(table, slot));
            assertEquals(2, Slots.countWrite(table, slot));
            assertEquals(word + Margins.LONGS / 2, Arrays.mismatch(before, table), "half way to the next slot");
            assertTrue(Slots.free(table, ticket));
        }
    }

    @Test
    @SuppressWarnings("deprecation") // Java 17 has no threadId
    void aThreadTriesItsOwnSlotAndTheNextThreeAndThenTheLedger() throws Exception {
        int slots = 8;
        for (int thread = 0; thread < slots; thread++) {
            ReadMostlyLock lock = new ReadMostlyLock(new LWLock(), slots, 1, 0, Parker.system(), Stopwatch.STOPPED);
            Background.run(() -> {
                        for (int i = 0; i < 4; i++) {
                            long ticket = lock.lockShared();
                            assertEquals(Tickets.IN_SLOT, ticket & Tickets.KIND);
                            assertEquals((Thread.currentThread().getId() + i) % slots, Slots.slotOf(ticket));
                        }
                        assertEquals(Tickets.IN_LEDGER, lock.lockShared() & Tickets.KIND);
                        assertTrue(lock.toString().contains("[4 in slots"), lock::toString);
                    })
                    .result();
        }
    }
}
