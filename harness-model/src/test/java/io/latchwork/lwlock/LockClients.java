package io.latchwork.lwlock;

import io.latchwork.internal.Parker;
import io.latchwork.lwlock.LWLock.Policy;
import io.latchwork.model.Clients;
import java.time.Duration;
import java.util.concurrent.TimeoutException;

/**
 * Threads that use one lock. The arguments are a script, a policy and a spin count. Exclusion needs no assertion:
 * what the lock guards is plain, so two holders in conflict, or a release that publishes too little, are a data race.
 */
public final class LockClients extends Clients {
    private static final Duration TIMEOUT = Duration.ofSeconds(1);

    private final LWLock lock;
    private int writes;

    public LockClients(String... arguments) {
        super(arguments[0]);
        lock = lock(Policy.valueOf(arguments[1]), arguments[2]);
    }

    /** The shipped class with its real parker, and a spin count small enough to explore. */
    public static LWLock lock(Policy policy, String spins) {
        return new LWLock(new Tuning(policy, Integer.parseInt(spins), Parker.system()));
    }

    @Override
    protected String perform(String operation) throws InterruptedException {
        switch (operation) {
            case "write" -> lock.lockExclusive();
            case "read" -> lock.lockShared();
            case "interruptible-write" -> lock.lockExclusiveInterruptibly();
            case "interruptible-read" -> lock.lockSharedInterruptibly();
            case "downgrade" -> {
                lock.lockExclusive();
                writes++;
                lock.downgrade();
            }
            default -> {
                return attempt(operation);
            }
        }
        return operation.endsWith("write") ? write() : read();
    }

    private String attempt(String operation) throws InterruptedException {
        try {
            return switch (operation) {
                case "try-write" -> lock.tryLockExclusive() ? write() : "refused";
                case "try-read" -> lock.tryLockShared() ? read() : "refused";
                case "timed-write" -> lock.tryLockExclusive(TIMEOUT) ? write() : "timed out";
                case "timed-read" -> lock.tryLockShared(TIMEOUT) ? read() : "timed out";
                case "or-wait" -> lock.lockExclusiveOrWait() ? write() : "saw it free";
                case "timed-or-wait" -> lock.lockExclusiveOrWait(TIMEOUT) ? write() : "saw it free";
                case "interruptible-or-wait" -> lock.lockExclusiveOrWaitInterruptibly() ? write() : "saw it free";
                default -> throw new IllegalArgumentException(operation);
            };
        } catch (TimeoutException e) {
            return "timed out";
        }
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
