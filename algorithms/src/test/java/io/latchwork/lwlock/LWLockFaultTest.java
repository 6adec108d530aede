package io.latchwork.lwlock;

import io.latchwork.testing.Fault;
import io.latchwork.testing.Rewritten;
import java.time.Duration;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@ExtendWith(Rewritten.class)
class LWLockFaultTest {
    @ParameterizedTest
    @EnumSource
    void aWaiterThatGivesUpStrandsNobody(Fault fault) throws Exception {
        fault.atEachPoint(victim -> {
            LWLock lock = new LWLock(LWLock.Policy.FAIR_TO_WRITERS);
            lock.lockShared();
            victim.run(() -> lock.tryLockExclusive(Duration.ofNanos(1)));
            lock.lockShared();
            lock.unlockShared();
            lock.unlockShared();
            lock.lockExclusive();
        });
    }
}
