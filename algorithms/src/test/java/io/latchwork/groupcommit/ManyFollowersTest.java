package io.latchwork.groupcommit;

import static io.latchwork.lwlock.Sleepers.ASLEEP;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.lwlock.Sleepers;
import io.latchwork.testing.Crowd;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Long lists of followers, at positions on both sides of what an int can hold. */
class ManyFollowersTest {
    private final Sleepers sleepers = new Sleepers();
    private final Crowd crowd = new Crowd(sleepers);
    private GroupCommit commit;
    private long reach;

    @AfterEach
    void endTheSleepers() {
        sleepers.close();
    }

    @ParameterizedTest
    @CsvSource({"300, 0, 1", "600, 2147483400, 1", "65636, 4294967000, 1", "600, 0, 4294967296"})
    void eachFlushWakesExactlyThoseWhomItCovers(int size, long start, long spacing) throws Exception {
        lead(start, start + size * spacing);
        // 7 is prime to each size, so the positions are all different, and out of order.
        crowd.gather(size, number -> commit.awaitDurable(start + (1 + number * 7L % size) * spacing), () -> {
            int covered = 0;
            for (int next : new int[] {1, 40, size - 10, size}) {
                assertEquals(next == size ? true : ASLEEP, flushTo(start + next * spacing));
                assertEquals(next - covered, crowd.takeWakeUps());
                covered = next;
            }
        });
        CommitStatistics counts = commit.statistics();
        assertEquals(
                List.of(size + 1L, (long) size, size - 50),
                List.of(counts.commits(), counts.waits(), counts.largestBatch()));
    }

    @Test
    void thoseWhoGiveUpAsTheyAreCoveredStrandNobodyInTheirBatch() throws Exception {
        for (int parity : new int[] {0, 1}) {
            lead(0, 1);
            crowd.late(number -> number % 2 == parity);
            crowd.gather(600, number -> commit.awaitDurable(1, Crowd.TIMEOUT), () -> flushTo(1));
            for (int number = 0; number < 600; number++) {
                assertEquals(number % 2 == parity, crowd.hasExpired(number));
            }
        }
    }

    @Test
    void aFailureReachesEveryFollower() throws Exception {
        lead(0, 1);
        crowd.gather(600, number -> assertThrows(IOException.class, () -> commit.awaitDurable(1 + number)), () -> {
            assertTrue(flushTo(0) instanceof IOException);
            assertEquals(600, crowd.takeWakeUps());
        });
    }

    @Test
    void theSuccessorIsFoundBehindManyVirtualThreads() throws Exception {
        lead(0, 1);
        crowd.virtual(number -> true);
        crowd.gather(Crowd.LARGE, number -> commit.awaitDurable(2), () -> {
            follow("platform", 2);
            handOverTo("platform");
        });
    }

    /** A count of exactly 65,536 is zero in any narrower field. */
    @Test
    void theSuccessorIsTheOldestOfManyPlatformThreads() throws Exception {
        lead(0, 1);
        follow("virtual", 2);
        follow("platform", 2);
        crowd.gather((1 << 16) - 1, number -> commit.awaitDurable(2), () -> handOverTo("platform"));
        assertEquals(true, sleepers.resume("virtual"));
    }

    private void handOverTo(String successor) throws InterruptedException {
        assertEquals(true, flushTo(1));
        assertEquals(List.of(successor, 0), List.of(sleepers.takeWoken(), crowd.takeWakeUps()));
        assertEquals(ASLEEP, sleepers.resume(successor));
        reach = 2;
        assertEquals(true, sleepers.resume(successor));
    }

    private void lead(long start, long position) throws InterruptedException {
        Flusher flusher = upTo -> {
            sleepers.park(this);
            return reach;
        };
        commit = GroupCommit.builder(flusher)
                .startingAt(start)
                .noDelay()
                .parker(crowd)
                .build();
        follow("leader", position);
    }

    private void follow(String name, long position) throws InterruptedException {
        assertEquals(ASLEEP, sleepers.start(name, () -> {
            commit.awaitDurable(position);
            return true;
        }));
    }

    private Object flushTo(long position) throws InterruptedException {
        reach = position;
        return sleepers.resume("leader");
    }
}
