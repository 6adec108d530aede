package io.latchwork.lockmanager;

import static io.latchwork.LockMode.ACCESS_EXCLUSIVE;
import static io.latchwork.LockMode.ACCESS_SHARE;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.LockMode;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A key's methods are the user's code, and may throw at any call. */
class UnrulyKeyTest {
    private int callsLeft;

    private final class Key {
        final int id;

        Key(int id) {
            this.id = id;
        }

        @Override
        public boolean equals(Object other) {
            count();
            return other instanceof Key key && key.id == id;
        }

        @Override
        public int hashCode() {
            count();
            return 7;
        }

        private void count() {
            if (callsLeft-- == 0) {
                throw new StackOverflowError("injected");
            }
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"ROW_SHARE", "SHARE_UPDATE_EXCLUSIVE", "SHARE", "ACCESS_EXCLUSIVE"})
    void aRequestThatFailsAtAnyCallLeavesNothingBehind(LockMode mode) {
        int failures = 0;
        while (failsAtCall(failures, mode)) {
            failures++;
        }
        assertTrue(failures >= 2, "both hashCode and equals must have had their turn");
    }

    private boolean failsAtCall(int call, LockMode mode) {
        callsLeft = -1;
        LockManager<Key> locks = LockManager.<Key>builder().build();
        Backend<Key> own = locks.connect("own");
        Backend<Key> other = locks.connect("other");
        assertTrue(own.tryLock(new Key(1), ACCESS_SHARE));
        assertTrue(other.tryLock(new Key(0), ACCESS_SHARE));
        assertTrue(other.tryLock(new Key(2), LockMode.SHARE_UPDATE_EXCLUSIVE));
        boolean failed = false;
        callsLeft = call;
        try {
            assertEquals(mode != ACCESS_EXCLUSIVE, own.tryLock(new Key(0), mode));
        } catch (StackOverflowError e) {
            failed = true;
            assertEquals(3, locks.status().size());
        }

        callsLeft = 0; // releasing everything calls none of the user's code
        own.close();
        other.unlockAll();
        callsLeft = -1;
        assertEquals(List.of(), locks.status());
        assertTrue(other.tryLock(new Key(0), ACCESS_SHARE));
        assertTrue(locks.status().get(0).fastPath(), "a strong count was left raised");
        return failed;
    }
}
