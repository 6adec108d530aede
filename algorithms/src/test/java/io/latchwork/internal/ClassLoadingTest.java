package io.latchwork.internal;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.latchwork.lwlock.LWLock;
import io.latchwork.testing.Background;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ClassLoadingTest {
    /** A class loader may park, and would use up the permit of a waiter that has tested its flag (JDK-8074773). */
    @Test
    void theFirstWaitLoadsNoClassBeforeItParks() throws Exception {
        List<String> loadedInAWait = new CopyOnWriteArrayList<>();
        URL[] library = {LWLock.class.getProtectionDomain().getCodeSource().getLocation()};
        try (URLClassLoader fresh = new URLClassLoader(library, null) {
            @Override
            public Class<?> loadClass(String name) throws ClassNotFoundException {
                if (Stream.of(new Throwable().getStackTrace())
                        .anyMatch(frame -> frame.getClassName().equals(Waiter.class.getName())
                                && frame.getMethodName().equals("await"))) {
                    loadedInAWait.add(name);
                }
                return super.loadClass(name);
            }
        }) {
            Class<?> type = fresh.loadClass(LWLock.class.getName());
            Object lock = type.getConstructor().newInstance();
            type.getMethod("lockExclusive").invoke(lock);
            Background<?> waiter = Background.call(
                            () -> type.getMethod("lockShared").invoke(lock))
                    .asleep();
            assertEquals(List.of(), loadedInAWait);
            type.getMethod("unlockExclusive").invoke(lock);
            waiter.result();
        }
    }
}
