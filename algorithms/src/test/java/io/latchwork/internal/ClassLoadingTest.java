package io.latchwork.internal;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.sun.management.ThreadMXBean;
import io.latchwork.lwlock.LWLock;
import io.latchwork.testing.Background;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Method;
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

    /** Whoever times a wait goes on to report it, when a failure to load a class would strand others. */
    @Test
    void theStopwatchLoadsTheEventsAhead() throws Exception {
        try (WithoutRecorder fresh = new WithoutRecorder()) {
            Class.forName(Stopwatch.class.getName(), true, fresh);
            assertTrue(fresh.asked.contains(Events.class.getName()));
        }
    }

    /** Each call into a missing class would make a new error. */
    @Test
    void withoutTheRecordersModuleAnEventAllocatesNothing() throws Exception {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        try (WithoutRecorder fresh = new WithoutRecorder()) {
            Method begin = fresh.loadClass(Events.class.getName()).getMethod("beginFlush");
            Object[] none = {};
            long least = Long.MAX_VALUE;
            for (int call = 0; call < 10; call++) {
                long before = threads.getCurrentThreadAllocatedBytes();
                assertNull(begin.invoke(null, none));
                least = Math.min(least, threads.getCurrentThreadAllocatedBytes() - before);
            }
            assertEquals(0, least);
        }
    }

    private static final class WithoutRecorder extends URLClassLoader {
        final List<String> asked = new CopyOnWriteArrayList<>();

        WithoutRecorder() {
            super(new URL[] {Events.class.getProtectionDomain().getCodeSource().getLocation()}, null);
        }

        @Override
        public Class<?> loadClass(String name) throws ClassNotFoundException {
            asked.add(name);
            if (name.startsWith("jdk.jfr.")) {
                throw new ClassNotFoundException(name);
            }
            return super.loadClass(name);
        }
    }
}
