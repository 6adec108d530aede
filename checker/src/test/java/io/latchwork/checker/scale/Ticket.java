package io.latchwork.checker.scale;

import java.util.concurrent.atomic.AtomicInteger;

/** n threads each pass once through a ticket lock. */
public final class Ticket extends Scale {
    private final Cell next = new Cell();
    private final AtomicInteger serving = new AtomicInteger();
    private int shared;

    public Ticket(String... size) {
        super(size);
    }

    @Override
    protected int threads() {
        return n;
    }

    @Override
    protected void body(int id) {
        int mine = (int) Cell.VALUE.getAndAddRelease(next, 1);
        while (serving.getAcquire() != mine) {}
        shared = id;
        if (shared != id) {
            throw new AssertionError();
        }
        serving.setRelease(serving.getOpaque() + 1);
    }
}
