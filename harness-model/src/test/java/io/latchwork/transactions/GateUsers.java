package io.latchwork.transactions;

import io.latchwork.internal.OwnKey;
import io.latchwork.internal.Waits.Party;
import io.latchwork.model.Clients;
import java.util.concurrent.atomic.AtomicInteger;

/** Threads that {@code open} one gate, or {@code shut} it with a wait that times out. Its locks are only counted. */
public final class GateUsers extends Clients implements Party {
    private final AtomicInteger held = new AtomicInteger();
    private final Gate gate = new Gate(this, 0);

    public GateUsers(String... arguments) {
        super(arguments[0]);
    }

    @Override
    protected String perform(String operation) throws Exception {
        if (operation.equals("open")) {
            gate.open();
        } else {
            require(!gate.awaitWhile(() -> true, this, "nothing", Deadline.NEVER), "a wait has ended early");
        }
        return operation;
    }

    @Override
    protected String atRest() {
        gate.open();
        require(held.get() == 0, "NothingLeft: a lock was released twice or never");
        return "";
    }

    @Override
    public void hold(OwnKey key, int hash) {
        held.incrementAndGet();
    }

    @Override
    public void release(OwnKey key, int hash) {
        held.decrementAndGet();
    }

    @Override
    public boolean awaitRelease(OwnKey key, int hash, long nanos) {
        return false;
    }
}
