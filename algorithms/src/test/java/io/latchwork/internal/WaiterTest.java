package io.latchwork.internal;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class WaiterTest {
    private static final class Node extends Waiter<Node> {}

    @Test
    void aRingKeepsItsOrder() {
        Random random = new Random(1);
        List<Node> expected = new ArrayList<>();
        Node ring = null;
        for (int step = 0; step < 2000; step++) {
            if (!expected.isEmpty() && random.nextBoolean()) {
                ring = Waiter.remove(ring, expected.remove(random.nextInt(expected.size())));
            } else {
                Node node = new Node();
                boolean first = random.nextBoolean();
                expected.add(first ? 0 : expected.size(), node);
                ring = first ? Waiter.addFirst(ring, node) : Waiter.addLast(ring, node);
            }
            List<Node> actual = new ArrayList<>();
            for (Node node = ring; node != null; node = Waiter.after(ring, node)) {
                actual.add(node);
            }
            assertEquals(expected, actual);
        }
    }

    /** A scan for each leaver would take 10^11 steps, and could not end within the timeout. */
    @Test
    void leavingDoesNotScan() {
        List<Node> nodes =
                new ArrayList<>(Stream.generate(Node::new).limit(1_000_000).toList());
        Node ring = null;
        for (Node node : nodes) {
            ring = Waiter.addLast(ring, node);
        }
        Collections.shuffle(nodes, new Random(1));
        for (Node node : nodes) {
            ring = Waiter.remove(ring, node);
        }
        assertNull(ring);
    }
}
