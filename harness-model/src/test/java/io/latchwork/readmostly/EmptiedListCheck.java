package io.latchwork.readmostly;

import io.latchwork.internal.Parker;
import io.latchwork.model.Clients;
import io.latchwork.model.Model;
import org.junit.jupiter.api.Test;

class EmptiedListCheck {
    /**
     * A reader that keeps its hold, and a writer that empties the list. The next writer comes once both have ended, which
     * saves the preemption that would keep the reader inside.
     */
    public static final class StayingReader extends Clients {
        private final ReadMostlyLock lock = ReadMostlyOperations.lock(1, 0, Parker.system());
        private volatile boolean reading;

        public StayingReader(String... arguments) {
            super(arguments[0]);
            lock.unlockShared(lock.lockShared()); // lists the slot
        }

        @Override
        protected String perform(String operation) {
            if (operation.equals("try-read")) {
                reading = lock.tryLockShared() != 0;
                return reading ? "reads" : "reader gave up";
            }
            return tryToWrite() ? "wrote" : "writer gave up";
        }

        private boolean tryToWrite() {
            boolean locked = lock.tryLockExclusive();
            if (locked) {
                lock.unlockExclusive();
            }
            return locked;
        }

        @Override
        protected String atRest() {
            require(tryToWrite() != reading, "ReadersCovered: a writer misses the reader, or finds one that gave up");
            return "";
        }
    }

    @Test
    void aReaderEntersWhileTheListIsEmptied() {
        Model.of(StayingReader.class)
                .scripts("try-read | try-write")
                .goals("reads; wrote", "reader gave up", "writer gave up")
                .complete();
    }
}
