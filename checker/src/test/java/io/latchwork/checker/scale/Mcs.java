package io.latchwork.checker.scale;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;

/** n threads each pass once through an MCS queue lock. Java has no acquire-release exchange, so the tail's is volatile. */
public final class Mcs extends Scale {
    static final class Node {
        final AtomicReference<Node> next = new AtomicReference<>();
        final AtomicInteger granted = new AtomicInteger();
    }

    private final AtomicReference<Node> tail = new AtomicReference<>();

    @SuppressWarnings("UnusedVariable") // the writes race unless the lock works
    private int shared;

    public Mcs(String... size) {
        super(size);
    }

    @Override
    protected int threads() {
        return n;
    }

    @Override
    protected void body(int id) {
        Node me = new Node();
        me.granted.setOpaque(0);
        me.next.setOpaque(null);
        Node before = tail.getAndSet(me);
        if (before != null) {
            before.next.setRelease(me);
            while (me.granted.getAcquire() == 0) {}
        }
        shared = 42;
        Node after = me.next.getAcquire();
        if (after == null) {
            if (tail.compareAndExchangeRelease(me, null) == me) {
                return;
            }
            while ((after = me.next.getAcquire()) == null) {}
        }
        after.granted.setRelease(1);
    }
}
