package io.latchwork.testing;

import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.testing.Background.Action;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeoutException;

/**
 * Checks that nothing leaks or drifts. An episode is some work that ends where it began. Its first run may set things up,
 * and each further run must leave the same {@link Picture}, apart from the fields that are listed here. So a count that is
 * off by one fails on the second run, and not when it reaches a limit.
 */
public final class Episodes {
    /** Puts something in the way of waiters, and returns what takes it away again. */
    public interface Obstacle {
        Action raise() throws Exception;
    }

    /** The call of waiter 0, 1 or 2, which gives back whatever it gets. */
    public interface Wait {
        void run(int waiter, Duration timeout) throws Exception;
    }

    public static final int WAITERS = 3;

    /** What an adaptive delay learns from the clock. */
    public static final String ADAPTIVE_DELAY = """
            AdaptiveDelay.trust AdaptiveDelay.awaited AdaptiveDelay.flushStart AdaptiveDelay.flushEnd
            AdaptiveDelay.typicalFlush AdaptiveDelay.window
            """;

    /** A few entries that are kept for reuse, wherever the hash of the last transaction's id put them. */
    public static final String LOCK_TABLE_CACHES = "Chains.spare Chains.spares";

    /** What an inner lock allocates the first time that two threads happen to meet in it. */
    public static final String CHANCE_CONTENTION = "LWLock.contention";

    private static final String STATISTICS = """
            Contention.waits Contention.waitNanos WaitUntilFree.jobs ReadMostlyLock.revocations ReadMostlyLock.revocationNanos
            GroupCommit.alreadyDurable GroupCommit.batched GroupCommit.flushes GroupCommit.largestBatch GroupCommit.flushNanos
            GroupCommit.longestFlushNanos GroupCommit.waits GroupCommit.waitNanos
            GroupUpdate.followers GroupUpdate.largestGroup GroupUpdate.groups
            PageBank.misses PageBank.pagesRead PageBank.pagesWritten PageBank.changeHits ProcArray.snapshotsBuilt
            Partition.requests Partition.transfers Partition.materializedVxids Partition.timeouts Partition.deadlocks
            Partition.waits Partition.waitNanos Registry.hitsOfDisconnected
            BackgroundFlusher.promised SegmentStock.created SegmentStock.recycled LogWriter.fullBufferWaits
            Bulletin.counts Roster.cancellations Roster.begunByDeparted
            """;

    private static final String SERIAL_NUMBERS = """
            Ledger.serial FastPathLocks.counters/32 Cell.line LockTable.waitsBegun
            ProcArray.nextXid ProcArray.xmax ProcArray.current PageBank.clock Page.used Bulletin.state
            """;

    /** These mix counters with modes, claims and holds, which are therefore not watched either. */
    private static final String SLOTS = "Slots.words ReadMostlyLock.table";

    private static final String POSITIONS_AND_TIMES = """
            GroupCommit.durable GroupCommit.requested GroupCommit.flushStart LookRation.paidUntil
            Couriers.lastProgress Bulletin.began
            """;

    private static final String ADVICE = "\nIf a field is meant to change, list it as Class.field in Episodes,"
            + " or pass it to ignoring() if only this test changes it.";

    /** How each waiter ends, in order of arrival: served, interrupted or timed out. */
    private static final List<String> ENDINGS = List.of("s", "i", "t", "sss", "iss", "sis", "ssi", "iii", "sst");

    private static final int REPEATS = 2;

    private final List<Object> roots;
    private final Set<String> ignored = new HashSet<>();

    /** Watches all that these objects lead to. */
    public Episodes(Object... watched) {
        roots = List.of(watched);
        ignoring(STATISTICS).ignoring(SERIAL_NUMBERS).ignoring(SLOTS).ignoring(POSITIONS_AND_TIMES);
    }

    /** Adds fields, separated by white space, that these episodes are meant to change. */
    public Episodes ignoring(String fields) {
        ignored.addAll(List.of(fields.strip().split("\\s+")));
        return this;
    }

    public void repeat(String name, Action episode) throws Exception {
        episode.run();
        Picture first = new Picture(ignored, roots);
        for (int run = 0; run < REPEATS; run++) {
            episode.run();
            String changes = new Picture(ignored, roots).changesSince(first);
            assertTrue(changes.isEmpty(), () -> "repeating \"" + name + "\" changed " + changes + ADVICE);
        }
    }

    /** Fails if any field at all leads to an object, such as an array that a caller had only lent. */
    public void assertOutOfReach(Object lent) throws Exception {
        assertNull(new Picture(Set.of(), roots).pathTo(lent), "it is kept");
    }

    /** Repeats a wait that can be given up, alone and at each place in a queue, with each way of ending. */
    public void repeatWaits(String name, Obstacle obstacle, Wait wait) throws Exception {
        for (String endings : ENDINGS) {
            repeat(name + ", " + endings, () -> play(endings, obstacle, wait));
        }
    }

    /** Repeats a wait that cannot be given up, alone and in company. */
    public void repeatPlainWaits(String name, Obstacle obstacle, Background.Numbered wait) throws Exception {
        for (String endings : List.of("s", "sss")) {
            repeat(name + ", " + endings, () -> play(endings, obstacle, (waiter, timeout) -> wait.run(waiter)));
        }
    }

    private static void play(String endings, Obstacle obstacle, Wait wait) throws Exception {
        Action removal = obstacle.raise();
        List<Background<?>> waiters = new ArrayList<>();
        for (int index = 0; index < endings.length(); index++) {
            int waiter = index;
            if (endings.charAt(waiter) == 't') {
                timeOut(wait, waiter);
            } else {
                waiters.add(Background.run(() -> wait.run(waiter, Duration.ofHours(1)))
                        .asleep());
            }
        }
        List<Background<?>> served = new ArrayList<>();
        for (int index = 0; index < waiters.size(); index++) {
            Background<?> waiter = waiters.get(index);
            if (endings.charAt(index) == 'i') {
                waiter.thread().interrupt();
                assertInstanceOf(InterruptedException.class, waiter.thrown());
            } else {
                served.add(waiter);
            }
        }
        removal.run();
        for (Background<?> waiter : served) {
            waiter.result();
        }
    }

    private static void timeOut(Wait wait, int waiter) throws Exception {
        try {
            wait.run(waiter, Duration.ofMillis(1));
        } catch (TimeoutException expected) {
            // The forms whose names start with "try" return instead.
        }
    }
}
