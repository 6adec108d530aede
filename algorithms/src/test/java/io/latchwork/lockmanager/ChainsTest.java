package io.latchwork.lockmanager;

import static io.latchwork.LockMode.SHARE;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** The shared table's hash tables follow the number of their members. */
class ChainsTest {
    private static final class Item extends Chains.Member<Item> {}

    private final Chains<Item> chains = new Chains<>();
    private final List<Item> items = new ArrayList<>();

    @Test
    void itGrowsAndShrinksAndLosesNobody() {
        Random random = new Random(1);
        for (int size : new int[] {1, 16, 17, 600, 100, 2, 300, 0, 40}) {
            while (items.size() > size) {
                chains.remove(items.remove(random.nextInt(items.size())));
                assertHasItsItems();
            }
            assertTrue(size > 0 || chains.bucketCount() == 16);
            do {
                chains.makeRoom();
                Item item = new Item();
                chains.add(item, random.nextInt(1000));
                items.add(item);
                int buckets = chains.bucketCount();
                assertTrue(buckets >= items.size() && buckets <= 8 * items.size() + 16, buckets + " buckets");
                assertHasItsItems();
            } while (items.size() < size);
        }
    }

    @Test
    void itLeavesRoomToGrowWhenItShrinksAndKeepsSixteenSpares() {
        for (int round = 0; round < 2; round++) {
            for (int hash = 0; hash < 500; hash++) {
                chains.makeRoom();
                items.add(new Item());
                chains.add(items.get(items.size() - 1), hash);
            }
            while (items.size() > 30) {
                chains.remove(items.remove(items.size() - 1));
            }
            chains.makeRoom();
            assertTrue(chains.bucketCount() > 30 && chains.bucketCount() < 240);
            for (int spare = 0; spare < 16; spare++) {
                assertNotNull(chains.takeSpare());
            }
            assertNull(chains.takeSpare());
        }
    }

    @Test
    void whileItOnlyGrowsItIsRebuiltOnlyWhenFull() {
        for (int size = 0; size < 100; size++) {
            int before = chains.bucketCount();
            chains.makeRoom();
            assertEquals(size == before ? 2 * before : before, chains.bucketCount());
            chains.add(new Item(), size);
        }
    }

    @Test
    void neitherManyKeysNorManyBackendsMakeALongChain() {
        Tangle tangle = new Tangle();
        Locker busy = tangle.newLocker();
        for (int key = 1; key <= 1000; key++) {
            tangle.request(busy, key, SHARE);
            tangle.newRequest(0, SHARE);
        }
        for (int key = 0; key <= 1000; key++) {
            assertShortChainFrom(tangle.lockOf(key));
            for (Hold hold = tangle.lockOf(key).oldest(); hold != null; hold = hold.newer) {
                assertShortChainFrom(hold);
            }
        }
    }

    private void assertHasItsItems() {
        if (items.size() > 20 && items.size() % 50 != 0) {
            return;
        }
        Set<Item> found = new HashSet<>();
        for (int index = 0; index < chains.bucketCount(); index++) {
            for (Item item = chains.bucket(index); item != null; item = item.next) {
                assertTrue(found.add(item));
                assertSame(chains.bucket(index), chains.first(item.hash));
            }
        }
        assertEquals(Set.copyOf(items), found);
    }

    private static void assertShortChainFrom(Chains.Member<?> first) {
        int length = 0;
        for (Chains.Member<?> member = first; member != null; member = member.next) {
            assertTrue(++length < 12, "a long chain");
        }
    }
}
