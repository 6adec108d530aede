package io.latchwork.internal;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.lwlock.LWLock;
import org.junit.jupiter.api.Test;

class CleanupTest {
    /** A lock that is busy for a while, with no memory for its queue. */
    static final class FullHeap {
        static int refusalsLeft;

        @SuppressWarnings("DoNotCallSuggester")
        static void lockExclusive(LWLock unused) {
            throw new OutOfMemoryError("injected");
        }

        static boolean tryLockExclusive(LWLock unused) {
            assertTrue(refusalsLeft >= 0, "it goes on although it has the lock");
            return refusalsLeft-- == 0;
        }
    }

    @Test
    void itReturnsWithTheLockEvenIfItCannotQueue() throws Exception {
        LWLock lock = new LWLock();
        Cleanup.lockExclusive(lock);
        assertFalse(lock.tryLockShared());

        FullHeap.refusalsLeft = 5;
        Redirected.copyOf(Cleanup.class, FullHeap.class)
                .getMethod("lockExclusive", LWLock.class)
                .invoke(null, lock);
        assertEquals(-1, FullHeap.refusalsLeft, "it returned without the lock");
    }
}
