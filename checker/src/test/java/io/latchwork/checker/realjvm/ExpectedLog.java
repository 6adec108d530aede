package io.latchwork.checker.realjvm;

import java.util.concurrent.atomic.AtomicInteger;

/**
 * Tells the watcher while its thread's log is exactly the expected one, and stops the thread once it differs. Given a
 * {@link RealRun#order}, it also makes the thread wait for its turns.
 */
final class ExpectedLog implements Program.Log {
    private final int self;
    private final Watcher watcher;
    private final String order;
    private final AtomicInteger turn;
    private String rest;
    private int nextTurn;

    ExpectedLog(int self, String expected, Watcher watcher, String order, AtomicInteger turn) {
        this.self = self;
        this.watcher = watcher;
        this.order = order;
        this.turn = turn;
        takeTurn();
        expect(expected);
    }

    @Override
    public void add(Object result) {
        if (rest.isEmpty()) {
            watcher.oneHasGoneOn();
        }
        String entry = result + " ";
        if (!rest.startsWith(entry)) {
            throw new Program.Stop();
        }
        takeTurn();
        takeTurn();
        expect(rest.substring(entry.length()));
    }

    private void expect(String entries) {
        rest = entries;
        if (rest.isEmpty()) {
            watcher.oneMatches();
        }
    }

    private void takeTurn() {
        int mine = order.indexOf('0' + self, nextTurn);
        if (mine >= 0) {
            while (turn.getAcquire() != mine) {
                Thread.onSpinWait();
            }
            nextTurn = mine + 1;
            turn.setRelease(nextTurn);
        }
    }
}
