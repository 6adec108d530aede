package io.latchwork.lockmanager;

import io.latchwork.LockWait;
import java.util.List;
import java.util.concurrent.TimeoutException;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A lock was not granted in time. The request has been withdrawn, and the backend keeps its other locks. */
public final class LockTimeoutException extends TimeoutException {
    private static final long serialVersionUID = 1;
    private static final int BLOCKERS_IN_MESSAGE = 10;

    private final transient @Nullable List<LockWait> blockers;

    LockTimeoutException(List<LockWait> blockers) {
        super(describe(blockers));
        this.blockers = List.copyOf(blockers);
    }

    /**
     * Returns who was in the way when the request was withdrawn: the holders, then those ahead in the queue. It is
     * empty in a deserialized copy, since keys need not be serializable.
     */
    public List<LockWait> blockers() {
        return blockers == null ? List.of() : blockers;
    }

    private static String describe(List<LockWait> blockers) {
        int more = blockers.size() - BLOCKERS_IN_MESSAGE;
        return blockers.stream()
                .limit(BLOCKERS_IN_MESSAGE)
                .map(LockWait::toString)
                .collect(Collectors.joining("; ", "timed out: ", more > 0 ? "; and " + more + " more" : ""));
    }
}
