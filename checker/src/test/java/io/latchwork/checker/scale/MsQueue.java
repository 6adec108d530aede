package io.latchwork.checker.scale;

import java.util.concurrent.atomic.AtomicReference;

/** n threads each add one node to a Michael-Scott queue and then take one. */
public final class MsQueue extends Scale {
    static final class Node {
        int value;
        final AtomicReference<Node> next = new AtomicReference<>();
    }

    private final Node dummy = new Node();
    private final AtomicReference<Node> head = new AtomicReference<>(dummy);
    private final AtomicReference<Node> tail = new AtomicReference<>(dummy);

    public MsQueue(String... size) {
        super(size);
    }

    @Override
    protected int threads() {
        return n;
    }

    @Override
    protected void body(int id) {
        add(id + 1);
        if (take() == 0) {
            throw new AssertionError();
        }
    }

    private void add(int value) {
        Node node = new Node();
        node.value = value;
        while (true) {
            Node last = tail.getAcquire();
            Node next = last.next.getAcquire();
            if (last != tail.getAcquire()) {
                continue;
            }
            if (next != null) {
                tail.compareAndExchangeRelease(last, next);
            } else if (last.next.compareAndExchangeRelease(null, node) == null) {
                tail.compareAndExchangeRelease(last, node);
                return;
            }
        }
    }

    private int take() {
        while (true) {
            Node first = head.getAcquire();
            Node last = tail.getAcquire();
            Node next = first.next.getAcquire();
            if (first != head.getAcquire()) {
                continue;
            }
            if (next == null) {
                return -1;
            }
            if (first == last) {
                tail.compareAndExchangeRelease(last, next);
            } else {
                int value = next.value;
                if (head.compareAndExchangeRelease(first, next) == first) {
                    return value;
                }
            }
        }
    }
}
