package io.latchwork.groupclog;

import static io.latchwork.lwlock.Sleepers.ASLEEP;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.lwlock.LWLock;
import io.latchwork.lwlock.LWLock.Policy;
import io.latchwork.lwlock.Sleepers;
import io.latchwork.testing.Counters;
import io.latchwork.testing.Crowd;
import java.io.IOException;
import java.util.BitSet;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LargeGroupsTest {
    private final Sleepers sleepers = new Sleepers();
    private final Crowd crowd = new Crowd(sleepers);
    private final LWLock lock = sleepers.lock(Policy.BARGING);
    private final BitSet applied = new BitSet();
    private final GroupUpdate<Integer, IOException> group = new GroupUpdate<>(lock, this::apply, crowd, 0);

    @AfterEach
    void endTheSleepers() {
        sleepers.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"platform", "virtual"})
    void everyMemberIsAppliedOnceAndGetsItsOwnOutcome(String leader) throws Exception {
        boolean virtual = leader.equals("virtual");
        int largest = virtual ? 5000 : Crowd.LARGE;
        long start = (1L << (virtual ? 31 : 32)) - 2;
        Counters.set(group, "groups", start);
        Counters.set(group, "followers", start);
        crowd.virtual(number -> virtual);
        for (int size : new int[] {300, largest, 1}) {
            applied.clear();
            lock.lockExclusive();
            assertEquals(ASLEEP, sleepers.start(leader, () -> update(size)));
            crowd.gather(size, this::update, () -> {
                lock.unlockExclusive();
                assertEquals(true, sleepers.resume(leader));
                assertEquals(List.of(size + 1, size), List.of(applied.cardinality(), crowd.takeWakeUps()));
            });
        }
        GroupStatistics counts = group.statistics();
        assertEquals(
                List.of(start + 3, start + 301 + largest, largest + 1),
                List.of(counts.groups(), counts.followers(), counts.largestGroup()));
    }

    private boolean update(int request) {
        String refusal = null;
        try {
            group.update(request);
        } catch (IOException e) {
            refusal = e.getMessage();
        }
        assertEquals(isRefused(request) ? "request " + request : null, refusal);
        return true;
    }

    private void apply(int request) throws IOException {
        assertTrue(lock.isLockedExclusive());
        assertFalse(applied.get(request));
        applied.set(request);
        if (isRefused(request)) {
            throw new IOException("request " + request);
        }
    }

    private static boolean isRefused(int request) {
        return request % 97 == 0;
    }
}
