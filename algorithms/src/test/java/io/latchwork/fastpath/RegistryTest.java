package io.latchwork.fastpath;

import static io.latchwork.LockMode.ACCESS_SHARE;
import static io.latchwork.fastpath.FastPathLocks.NO_SLOT;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.internal.Modes;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RegistryTest {
    private static final int GROUPS = 5;

    private final Random random = new Random(1);

    @Test
    void theListHasTheFirstGroupAndThoseWithMembersInOrder() {
        Registry<String> registry = new Registry<>(GROUPS * Group.SIZE, 1);
        Map<Integer, Slots<String>> connected = new TreeMap<>();
        for (int step = 0; step < 300; step++) {
            int number = someNumber();
            Slots<String> own = connected.remove(number);
            if (own == null) {
                own = registry.connect("b", number, 1);
                connected.put(number, own);
            } else {
                registry.disconnect(own);
            }
            assertSame(connected.get(number), own.group.members.get(number % Group.SIZE));
            TreeSet<Integer> expected = new TreeSet<>(List.of(0));
            connected.keySet().forEach(member -> expected.add(member / Group.SIZE * Group.SIZE));
            assertEquals(
                    List.copyOf(expected),
                    Stream.iterate(registry.first, group -> group != null, group -> group.next)
                            .limit(GROUPS + 1)
                            .map(group -> group.firstNumber)
                            .toList());
        }
    }

    @Test
    void listingsAndHitsCoverEveryGroupAsBackendsComeAndGo() {
        FastPathLocks<String> locks = new FastPathLocks<>(new NotingTable(), GROUPS * Group.SIZE, 1, 1);
        Map<Integer, Slots<String>> connected = new TreeMap<>();
        int hits = 0;
        for (int step = 0; step < 100; step++) {
            int number = someNumber();
            Slots<String> own = connected.remove(number);
            if (own == null) {
                connected.put(number, locks.connect("b" + number, number));
                locks.lockInSlot(connected.get(number), "t", 1, ACCESS_SHARE, NO_SLOT);
                hits++;
            } else {
                locks.unlock(own, "t", 1, Modes.of(ACCESS_SHARE), 0);
                locks.disconnect(own);
            }
            assertEquals(hits, locks.hits());
            List<String> owners = new ArrayList<>();
            locks.list((owner, key, modes) -> owners.add(owner));
            assertEquals(connected.values().stream().map(slots -> slots.owner).toList(), owners);
        }
    }

    @Test
    void deregisteringKeepsWhoeverRegisteredSinceTheScanLooked() {
        Group<String> group = new Group<>(0, Group.SIZE, 1);
        group.register(0, 0b001);
        group.register(0, 0b010);
        long seen = group.registeredIn(0);
        group.register(0, 0b100);
        group.deregister(0, seen, 0b001);
        assertEquals(0b110, group.registeredIn(0));
    }

    /** A filter with fewer or less even bits would send many more row locks on a scan. */
    @Test
    void marksHaveThreeBitsAndUseTheWholeWord() {
        int[] uses = new int[Long.SIZE];
        for (int hash = 0; hash < 6400; hash++) {
            for (long left = Registry.markOf(hash); left != 0; left &= left - 1) {
                uses[Long.numberOfTrailingZeros(left)]++;
            }
        }
        for (int count : uses) {
            assertTrue(count > 240 && count < 360, count + " uses of a bit, where about 300 are due");
        }
    }

    private int someNumber() {
        return Group.SIZE * random.nextInt(GROUPS) + (Group.SIZE - 1) * random.nextInt(2);
    }
}
