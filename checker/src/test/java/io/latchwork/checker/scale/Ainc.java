package io.latchwork.checker.scale;

/** n threads add one to x atomically. n! executions. */
public final class Ainc extends Scale {
    private final Cell x = new Cell();

    public Ainc(String... size) {
        super(size);
    }

    @Override
    protected int threads() {
        return n;
    }

    @Override
    protected void body(int id) {
        int unused = (int) Cell.VALUE.getAndAddRelease(x, 1);
    }
}
