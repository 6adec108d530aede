package io.latchwork.checker.runtime;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A real thread that runs the scenario's thread with one id, in run after run. */
final class Carrier extends Thread {
    final Baton baton;
    private final Consumer<Throwable> onCrash;

    /** The scenario's thread whose code is on this thread's stack. Its run may be over. */
    @Nullable
    Runnable passenger;

    Carrier(int id, Baton baton, Consumer<Throwable> onCrash) {
        super("latchwork-checker-" + id);
        this.baton = baton;
        this.onCrash = onCrash;
        setDaemon(true);
    }

    /**
     * Waits until the passenger may go on. One that a run has left behind is unwound only here, when its carrier is
     * next needed, which saves a hand-over.
     */
    void awaitTurn() {
        if (baton.await() != passenger) {
            throw new Abort();
        }
        baton.clear();
    }

    @Override
    public void run() {
        while (baton.await() instanceof Runnable next) {
            baton.clear();
            passenger = next;
            try {
                next.run();
            } catch (Abort over) {
                passenger = null;
            } catch (Throwable crash) {
                onCrash.accept(crash);
            }
        }
    }
}
