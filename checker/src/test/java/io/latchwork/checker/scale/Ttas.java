package io.latchwork.checker.scale;

/** n threads each pass once through a test-and-test-and-set lock. */
public final class Ttas extends Scale {
    private final Cell lock = new Cell();
    private int shared;

    public Ttas(String... size) {
        super(size);
    }

    @Override
    protected int threads() {
        return n;
    }

    @Override
    protected void body(int id) {
        do {
            while ((int) Cell.VALUE.getOpaque(lock) != 0) {}
        } while ((int) Cell.VALUE.getAndSetAcquire(lock, 1) != 0);
        shared = id;
        if (shared != id) {
            throw new AssertionError();
        }
        Cell.VALUE.setRelease(lock, 0);
    }
}
