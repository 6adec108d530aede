package io.latchwork.lwlock;

import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.lwlock.LWLock.Policy;
import io.latchwork.properties.Errors;
import io.latchwork.testing.Background;
import io.latchwork.testing.Fault.Scenario;
import io.latchwork.testing.Rewritten;
import io.latchwork.testing.Victim;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.Lock;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(Rewritten.class)
class LWLockErrorsCheck {
    private static final Duration LONG = Duration.ofMinutes(1);

    /** Takes the lock in some way, and if that works runs the section and unlocks. */
    private interface Use {
        void around(LWLock lock, Background.Action section) throws Exception;
    }

    private static final List<Use> USES = List.of(
            (lock, section) -> {
                lock.lockShared();
                section.run();
                lock.unlockShared();
            },
            (lock, section) -> {
                lock.lockExclusive();
                section.run();
                lock.unlockExclusive();
            },
            (lock, section) -> {
                lock.lockExclusiveInterruptibly();
                section.run();
                lock.downgrade();
                lock.unlockShared();
            },
            (lock, section) -> {
                assertTrue(lock.tryLockShared(LONG));
                section.run();
                lock.unlockShared();
            },
            (lock, section) -> {
                if (lock.lockExclusiveOrWait(LONG)) {
                    section.run();
                    lock.unlockExclusive();
                }
            },
            (lock, section) -> {
                Lock view = lock.asReadWriteLock().writeLock();
                view.lock();
                try {
                    section.run();
                } finally {
                    view.unlock();
                }
            });

    @Test
    void anErrorStrandsNobody() throws Exception {
        List<Scenario> scenarios = new ArrayList<>();
        for (Policy policy : Policy.values()) {
            for (Use use : USES) {
                scenarios.add(victim -> waitsAheadOfOthers(victim, new LWLock(policy), use));
                scenarios.add(victim -> holdsWhileOthersQueue(victim, new LWLock(policy), use));
            }
            scenarios.add(victim -> givesUp(victim, new LWLock(policy)));
        }
        Errors.strikeEverywhere(scenarios);
    }

    private static void waitsAheadOfOthers(Victim victim, LWLock lock, Use use) throws Exception {
        lock.lockExclusive();
        victim.start(() -> use.around(lock, () -> {}));
        List<Background<?>> others = queueOthers(lock);
        lock.unlockExclusive();
        victim.join();
        assertAllFinish(lock, others);
    }

    private static void holdsWhileOthersQueue(Victim victim, LWLock lock, Use use) throws Exception {
        List<Background<?>> others = new ArrayList<>();
        victim.run(() -> use.around(lock, () -> victim.spare(() -> others.addAll(queueOthers(lock)))));
        assertAllFinish(lock, others);
    }

    private static void givesUp(Victim victim, LWLock lock) throws Exception {
        lock.lockShared();
        victim.run(() -> lock.tryLockExclusive(Duration.ofNanos(1)));
        lock.lockShared();
        lock.unlockShared();
        lock.unlockShared();
        assertAllFinish(lock, List.of());
    }

    private static List<Background<?>> queueOthers(LWLock lock) {
        List<Background<?>> others = new ArrayList<>();
        for (Use use : USES) {
            Background<?> other = Background.run(() -> use.around(lock, () -> {}));
            Victim.awaitRest(other.thread());
            others.add(other);
        }
        return others;
    }

    private static void assertAllFinish(LWLock lock, List<Background<?>> others) throws Exception {
        for (Background<?> other : others) {
            other.result();
        }
        assertTrue(lock.toString().endsWith("[free]"), lock::toString);
    }
}
