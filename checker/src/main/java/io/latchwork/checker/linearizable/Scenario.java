package io.latchwork.checker.linearizable;

/** Which calls each thread makes. Thread 0 is the main thread, which makes its calls before it starts the others. */
final class Scenario {
    private final int[] lengths;
    private final int[] calls;

    /** {@code calls} are indexes into {@link Operations#calls}, one thread's after another's. */
    Scenario(int[] lengths, int[] calls) {
        this.lengths = lengths;
        this.calls = calls;
    }

    static Scenario sequence(int[] calls) {
        return new Scenario(new int[] {calls.length}, calls);
    }

    /** The main thread included. */
    int threads() {
        return lengths.length;
    }

    int length(int thread) {
        return lengths[thread];
    }

    int call(int thread, int position) {
        int index = position;
        for (int earlier = 0; earlier < thread; earlier++) {
            index += lengths[earlier];
        }
        return calls[index];
    }
}
