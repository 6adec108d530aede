package io.latchwork.lockmanager;

import static io.latchwork.LockMode.EXCLUSIVE;
import static io.latchwork.LockMode.SHARE;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Graphs on which the first change of order that a search tries is not the answer. */
class ReorderingTest {
    @Test
    void aRequestThatHasBeenMovedIsTakenOffItsOwnCycleToo() {
        assertEquals(List.of("dc", "ba"), ordersAfterCheck('c', "b:CD", "d:Ab"));
    }

    @Test
    void movesThatContradictEachOtherAreGivenUp() {
        assertEquals(List.of("dfce", "ab"), ordersAfterCheck('d', "a:CdEf", "fd:AB"));
    }

    @Test
    void aMoveThatWasGivenUpLeavesItsQueueAsItWas() {
        assertEquals(List.of("b", "adf", "ec"), ordersAfterCheck('e', "d:B", "eb:ADf", "f:Ce"));
    }

    /** A lock is its holders, a colon and its queue. A letter is a backend, in upper case for EXCLUSIVE and else SHARE. */
    private static List<String> ordersAfterCheck(char checker, String... locks) {
        Tangle tangle = new Tangle();
        Map<Character, Locker> lockers = new HashMap<>();
        for (int part = 0; part < 2; part++) {
            for (int key = 0; key < locks.length; key++) {
                String letters = locks[key].split(":", -1)[part];
                for (int i = 0; i < letters.length(); i++) {
                    char letter = letters.charAt(i);
                    Locker locker = lockers.computeIfAbsent(
                            Character.toLowerCase(letter), name -> new Locker(name.toString(), name));
                    tangle.request(locker, key, Character.isUpperCase(letter) ? EXCLUSIVE : SHARE);
                }
            }
        }
        DeadlockSearch search = new DeadlockSearch(lockers.get(checker));
        assertEquals(List.of(), search.findDeadlock());
        List<String> orders = new ArrayList<>();
        for (int key = 0; key < locks.length; key++) {
            SharedLock lock = tangle.lockOf(key);
            StringBuilder order = new StringBuilder();
            search.newQueues().getOrDefault(lock, lock.queue()).forEach(request -> order.append(request.locker.name));
            orders.add(order.toString());
        }
        return orders;
    }
}
