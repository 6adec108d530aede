package io.latchwork.lwlock;

/** The calls that never wait, one operation each. The lock has no owner, so any thread may make any of them. */
public class TryOperations {
    private final LWLock lock = new LWLock();

    public boolean tryLockShared() {
        return lock.tryLockShared();
    }

    public boolean tryLockExclusive() {
        return lock.tryLockExclusive();
    }

    public void unlockShared() {
        lock.unlockShared();
    }

    public void unlockExclusive() {
        lock.unlockExclusive();
    }

    public void downgrade() {
        lock.downgrade();
    }

    public String holders() {
        String text = lock.toString();
        return text.substring(text.indexOf('[') + 1, text.length() - 1);
    }
}
