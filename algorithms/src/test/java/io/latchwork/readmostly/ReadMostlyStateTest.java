package io.latchwork.readmostly;

import static org.junit.jupiter.api.Assertions.assertFalse;

import io.latchwork.testing.Background;
import io.latchwork.testing.Background.Action;
import io.latchwork.testing.Episodes;
import io.latchwork.testing.Episodes.Obstacle;
import io.latchwork.testing.Misuses;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What must leave a lock as it was. */
class ReadMostlyStateTest {
    /** More than the slots that one thread tries, so that some are in the ledger. */
    private static final int MANY_HOLDS = 6;

    private final ReadMostlyLock lock = new ReadMostlyLock();
    private final List<Long> spentTickets = new ArrayList<>(List.of(0L, Long.MAX_VALUE));

    @Test
    void misuseChangesNothing() throws Exception {
        spentTickets.add(new ReadMostlyLock().lockShared());
        misuseWithNoWriter();
        read(MANY_HOLDS).run();
        misuseWithNoWriter();

        Action readersLeave = read(MANY_HOLDS);
        misuseWithNoWriter();
        readersLeave.run();

        Action movedReaderLeaves = read(1);
        Background<?> writer = Background.waiting(lock::lockExclusive);
        misuseWithNoWriter();
        movedReaderLeaves.run();
        writer.result();

        misuse();
        Background<?> reader = Background.waiting(lock::lockShared);
        misuse();
        lock.unlockExclusive();
        reader.result();
    }

    @Test
    void repeatedWaitsLeaveNothingBehind() throws Exception {
        // The list follows the threads' ids. The ledger's free entries are reused in the opposite order.
        Episodes episodes = new Episodes(lock).ignoring("ReadMostlyLock.listed Ledger.firstFree Ledger.entries");
        Obstacle writer = () -> {
            lock.lockExclusive();
            return lock::unlockExclusive;
        };
        episodes.repeatWaits("readers", writer, (waiter, timeout) -> {
            long ticket = lock.tryLockShared(timeout);
            if (ticket != 0) {
                lock.unlockShared(ticket);
            }
        });
        for (int holds : new int[] {1, MANY_HOLDS}) {
            episodes.repeatWaits("writers", () -> read(holds), (waiter, timeout) -> {
                assertFalse(timeout.toHours() == 0 && lock.tryLockExclusive());
                if (lock.tryLockExclusive(timeout)) {
                    lock.unlockExclusive();
                }
            });
            episodes.repeatPlainWaits("plain writers", () -> read(holds), waiter -> {
                lock.lockExclusive();
                lock.unlockExclusive();
            });
        }
        new Episodes(lock).repeat("two rounds in the ledger", () -> {
            read(MANY_HOLDS).run();
            read(MANY_HOLDS).run();
        });
    }

    /** Takes shared holds, and returns what gives them back. */
    private Action read(int holds) {
        List<Long> tickets = Stream.generate(lock::lockShared).limit(holds).toList();
        return () -> {
            tickets.forEach(lock::unlockShared);
            spentTickets.addAll(tickets);
        };
    }

    private void misuseWithNoWriter() throws Exception {
        new Misuses(lock).refuse(lock::unlockExclusive);
        misuse();
    }

    private void misuse() throws Exception {
        Misuses misuses = new Misuses(lock);
        misuses.sweepArguments(lock);
        for (long ticket : spentTickets) {
            misuses.refuse(() -> lock.unlockShared(ticket));
        }
    }
}
