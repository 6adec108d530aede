package io.latchwork.readmostly;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.internal.Margins;
import io.latchwork.internal.Stopwatch;
import io.latchwork.lwlock.LWLock.Policy;
import io.latchwork.lwlock.ParkedLocks;
import io.latchwork.testing.Counters;
import io.latchwork.testing.Crowd;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Bursts of readers, long queues, and slots and ledger entries that have been used very often. */
class ReadMostlySizesTest {
    private final Crowd crowd = new Crowd();
    private final ReadMostlyLock lock =
            new ReadMostlyLock(ParkedLocks.of(Policy.FAIR_TO_WRITERS, crowd), 1, 256, 0, crowd, Stopwatch.STOPPED);
    private final List<Long> out = new ArrayList<>();

    @ParameterizedTest
    @ValueSource(strings = {"oldest", "newest", "any"})
    void ticketsOutliveTheBurstThatTheyCameIn(String survivors) {
        for (int burst : new int[] {300, 5000, Crowd.LARGE, 5000}) {
            while (out.size() < burst) {
                out.add(lock.lockShared());
            }
            if (survivors.equals("newest")) {
                Collections.reverse(out);
            } else if (survivors.equals("any")) {
                Collections.shuffle(out, new Random(burst));
            }
            long spent = out.get(burst - 1);
            while (out.size() > 3) {
                lock.unlockShared(out.remove(out.size() - 1));
                lock.unlockShared(lock.lockShared());
            }
            for (int quiet = 0; quiet < burst; quiet++) {
                lock.unlockShared(lock.lockShared());
            }
            assertSpent(spent);
        }
        releaseEverything();
    }

    @Test
    void noTicketComesBackAfterTheLedgerHasEmptied() {
        long[] issued = new long[2 * Crowd.LARGE];
        for (int i = 0; i < issued.length; i++) {
            issued[i] = lock.lockShared();
            out.add(issued[i]);
            if (out.size() == Crowd.LARGE) {
                releaseEverything();
            }
        }
        Arrays.sort(issued);
        assertFalse(IntStream.range(1, issued.length).anyMatch(i -> issued[i] == issued[i - 1]));
    }

    @Test
    void aSlotWorksAcrossEveryCarryOfItsSerialNumber() throws Exception {
        long[] table = (long[]) Counters.get(lock, "table");
        Set<Long> issued = new HashSet<>();
        for (int bits = 4; bits <= 56; bits++) {
            for (boolean moved : new boolean[] {false, true}) {
                table[Margins.LONGS] = ((1L << bits) - 1) << 8;
                long before = holdAndRelease(moved);
                long after = holdAndRelease(moved);
                assertEquals(Tickets.IN_SLOT, after & Tickets.KIND);
                assertEquals(!moved, issued.add(before));
                assertEquals(!moved, issued.add(after));
            }
        }
    }

    @Test
    void theLedgerWorksAcrossEveryCarryOfItsSerialNumber() throws Exception {
        Ledger ledger = new Ledger();
        Set<Long> issued = new HashSet<>();
        for (int bits = 4; bits <= 42; bits++) {
            Counters.set(ledger, "serial", (1L << bits) - 1);
            for (int use = 0; use < 2; use++) {
                long ticket = ledger.issue();
                assertTrue(issued.add(ticket));
                assertTrue(ledger.redeem(ticket));
                assertFalse(ledger.redeem(ticket));
            }
        }
    }

    @Test
    void aReaderKeepsWritersOutAfterAnyNumberOfWritesAndRevocations() throws Exception {
        long start = (1L << 32) - 300;
        Counters.set(lock, "revocations", start);
        for (int write = 0; write < Crowd.LARGE; write++) {
            out.add(lock.lockShared());
            if (write < 600) {
                crowd.gather(1, number -> assertFalse(lock.tryLockExclusive(Crowd.TIMEOUT)), () -> {});
            }
            releaseEverything();
        }
        assertEquals(start + 600, lock.statistics().revocations());
    }

    @Test
    void aWriterLetsInEveryReaderThatItKeptWaiting() throws Exception {
        lock.lockExclusive();
        crowd.gather(Crowd.LARGE, number -> out.add(lock.lockShared()), lock::unlockExclusive);
        releaseEverything();
    }

    @Test
    void aMovedReaderOutlastsManyWritersThatGiveUp() throws Exception {
        out.add(lock.lockShared());
        crowd.gather(
                5000,
                number -> assertFalse(lock.tryLockExclusive(Crowd.TIMEOUT)),
                () -> assertEquals(0, lock.tryLockShared()));
        out.add(lock.tryLockShared());
        releaseEverything();
    }

    private long holdAndRelease(boolean moved) throws Exception {
        long ticket = lock.lockShared();
        if (moved) {
            crowd.gather(1, number -> assertFalse(lock.tryLockExclusive(Crowd.TIMEOUT)), () -> {});
        }
        out.add(ticket);
        releaseEverything();
        assertSpent(ticket);
        return ticket;
    }

    private void assertSpent(long ticket) {
        assertThrows(IllegalMonitorStateException.class, () -> lock.unlockShared(ticket));
    }

    private void releaseEverything() {
        for (long ticket : out) {
            assertFalse(lock.tryLockExclusive());
            lock.unlockShared(ticket);
        }
        out.clear();
        assertTrue(lock.tryLockExclusive());
        lock.unlockExclusive();
    }
}
