package io.latchwork.lwlock;

import org.jspecify.annotations.NullMarked;

/** Who holds a read-write lock that has no owner. There is no queue in it, so nothing here waits. */
@NullMarked
public final class LWLockSpec {
    private int shared;
    private boolean exclusive;

    public boolean tryLockShared() {
        if (exclusive) {
            return false;
        }
        shared++;
        return true;
    }

    public boolean tryLockExclusive() {
        if (!isFree()) {
            return false;
        }
        exclusive = true;
        return true;
    }

    public void unlockShared() {
        if (shared == 0) {
            throw new IllegalMonitorStateException();
        }
        shared--;
    }

    public void unlockExclusive() {
        if (!exclusive) {
            throw new IllegalMonitorStateException();
        }
        exclusive = false;
    }

    public void downgrade() {
        unlockExclusive();
        shared++;
    }

    /** Returns the holders, in the words of the lock's {@code toString}. */
    public String holders() {
        return exclusive ? "exclusive" : shared > 0 ? shared + " shared" : "free";
    }

    boolean isFree() {
        return !exclusive && shared == 0;
    }

    boolean isExclusive() {
        return exclusive;
    }
}
