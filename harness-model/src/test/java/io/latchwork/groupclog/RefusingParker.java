package io.latchwork.groupclog;

import io.latchwork.internal.Parker;

/** Makes a lock throw at whoever would queue for it, at the point where a full heap would. */
final class RefusingParker implements Parker {
    @Override
    public boolean needsCarrier(Thread thread) {
        throw new UnsupportedOperationException("injected");
    }

    @Override
    public void park(Object blocker) {
        throw new UnsupportedOperationException("injected");
    }

    @Override
    public void parkNanos(Object blocker, long nanos) {
        throw new UnsupportedOperationException("injected");
    }

    @Override
    public void unpark(Thread thread) {
        throw new UnsupportedOperationException("injected");
    }

    @Override
    public long nanoTime() {
        throw new UnsupportedOperationException("injected");
    }
}
