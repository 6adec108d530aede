package io.latchwork;

import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A request was withdrawn because it was part of a cycle of waits. The backend keeps its other locks, and the rest of
 * the cycle waits until it releases them.
 */
public final class DeadlockException extends Exception {
    private static final long serialVersionUID = 1;

    private final transient @Nullable List<LockWait> cycle;

    /** Makes an exception whose message lists the cycle. */
    public DeadlockException(List<LockWait> cycle) {
        super(cycle.stream().map(LockWait::toString).collect(Collectors.joining("; ", "deadlock: ", "")));
        this.cycle = List.copyOf(cycle);
    }

    /**
     * Returns the cycle, starting with the withdrawn request. Each blocker is the next waiter. It is empty in a
     * deserialized copy, since keys need not be serializable.
     */
    public List<LockWait> cycle() {
        return cycle == null ? List.of() : cycle;
    }
}
