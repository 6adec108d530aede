package io.latchwork.lwlock;

import io.latchwork.internal.Parker;
import io.latchwork.lwlock.LWLock.Policy;
import io.latchwork.lwlock.WaitQueueSpec.Mode;
import io.latchwork.model.Clients;
import io.latchwork.specs.Form;
import java.util.concurrent.TimeoutException;

/**
 * Threads that use one lock. The arguments are a script, a policy and a spin count. Exclusion needs no assertion:
 * what the lock guards is plain, so two holders in conflict, or a release that publishes too little, are a data race.
 */
public final class LockClients extends Clients {
    private final LWLock lock;
    private int writes;

    public LockClients(String... arguments) {
        super(arguments[0]);
        lock = LWLockOperations.lock(Policy.valueOf(arguments[1]), Integer.parseInt(arguments[2]), Parker.system());
    }

    @Override
    protected String perform(String operation) throws InterruptedException {
        if (operation.equals("downgrade")) {
            lock.lockExclusive();
            writes++;
            lock.downgrade();
            return read();
        }
        Mode mode = modeOf(operation);
        Form form = Form.of(operation);
        try {
            if (LWLockOperations.acquire(lock, mode, form, Form.TIMEOUT)) {
                return mode == Mode.SHARED ? read() : write();
            }
            return mode == Mode.UNTIL_FREE ? "saw it free" : form == Form.TRY ? "refused" : "timed out";
        } catch (TimeoutException e) {
            return "timed out";
        }
    }

    private static Mode modeOf(String operation) {
        return operation.endsWith("read")
                ? Mode.SHARED
                : operation.endsWith("write") ? Mode.EXCLUSIVE : Mode.UNTIL_FREE;
    }

    private String write() {
        writes++;
        lock.unlockExclusive();
        return "wrote";
    }

    private String read() {
        boolean sawWrite = writes > 0;
        lock.unlockShared();
        return sawWrite ? "read a write" : "read nothing";
    }

    @Override
    protected String atRest() {
        require(lock.toString().endsWith("[free]"), "QueueFlags: the state word is not zero at rest");
        return "";
    }
}
