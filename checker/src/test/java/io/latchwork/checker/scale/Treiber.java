package io.latchwork.checker.scale;

import java.util.concurrent.atomic.AtomicReference;

/** n threads each push one node on a Treiber stack and then pop one, retrying until they succeed. */
public final class Treiber extends Scale {
    static final class Node {
        int value;
        final AtomicReference<Node> next = new AtomicReference<>();
    }

    private final AtomicReference<Node> top = new AtomicReference<>();

    public Treiber(String... size) {
        super(size);
    }

    @Override
    protected int threads() {
        return n;
    }

    @Override
    protected void body(int id) {
        Node node = new Node();
        node.value = id + 1;
        while (true) {
            Node seen = top.getAcquire();
            node.next.setOpaque(seen);
            if (top.compareAndExchangeRelease(seen, node) == seen) {
                break;
            }
        }
        while (true) {
            Node seen = top.getAcquire();
            if (seen == null) {
                throw new AssertionError("empty after a push");
            }
            if (top.compareAndExchangeRelease(seen, seen.next.getOpaque()) == seen) {
                if (seen.value == 0) {
                    throw new AssertionError();
                }
                return;
            }
        }
    }
}
