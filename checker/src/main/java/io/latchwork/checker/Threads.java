package io.latchwork.checker;

import org.jspecify.annotations.Nullable;

/** Runs some bodies at the same time. It is ordinary Java, so it also works outside the checker. */
public final class Threads {
    /** What one thread does. */
    @FunctionalInterface
    public interface Body {
        /** May throw anything. */
        void run() throws Throwable;
    }

    private Threads() {}

    /**
     * Runs each body on a new thread, and returns when all have ended. Under the checker, a body that throws fails the
     * execution at once. Elsewhere this method throws what the first such body threw. If the caller is interrupted
     * while it waits, it gets an {@link InterruptedException}. Neither is declared, so that a test need not be.
     */
    public static void together(Body... bodies) {
        Runner[] runners = new Runner[bodies.length];
        Thread[] threads = new Thread[bodies.length];
        for (int i = 0; i < bodies.length; i++) {
            if (bodies[i] == null) {
                throw new NullPointerException("body " + i + " is null");
            }
            runners[i] = new Runner(bodies[i]);
            threads[i] = new Thread(runners[i]);
        }
        for (Thread thread : threads) {
            thread.start();
        }
        try {
            for (Thread thread : threads) {
                thread.join();
            }
        } catch (InterruptedException e) {
            rethrow(e);
        }
        for (Runner runner : runners) {
            if (runner.failure != null) {
                rethrow(runner.failure);
            }
        }
    }

    @SuppressWarnings("unchecked")
    private static <T extends Throwable> void rethrow(Throwable thrown) throws T {
        throw (T) thrown;
    }

    private static final class Runner implements Runnable {
        private final Body body;
        private @Nullable Throwable failure;

        Runner(Body body) {
            this.body = body;
        }

        @Override
        public void run() {
            try {
                body.run();
            } catch (Throwable thrown) {
                failure = thrown;
                rethrow(thrown);
            }
        }
    }
}
