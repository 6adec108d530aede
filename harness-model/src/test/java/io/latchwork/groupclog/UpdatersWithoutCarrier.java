package io.latchwork.groupclog;

import io.latchwork.lwlock.LWLockOperations;
import io.latchwork.model.ClientsWithoutCarrier;

/** Three platform and virtual threads that each make one {@code update}. */
public final class UpdatersWithoutCarrier extends ClientsWithoutCarrier {
    private final GroupUpdate<String, RuntimeException> group;
    private int applied;

    public UpdatersWithoutCarrier(String... arguments) {
        super(arguments[0]);
        group = new GroupUpdate<>(LWLockOperations.lock(this), request -> applied++, this, 0);
    }

    @Override
    protected String use(String operation) {
        group.update(operation);
        return "updated";
    }

    @Override
    protected String atRest() {
        require(applied == 3, "AppliedOnce");
        return "";
    }
}
