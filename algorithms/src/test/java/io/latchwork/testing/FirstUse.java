package io.latchwork.testing;

import static org.junit.jupiter.api.Assertions.assertEquals;

import com.sun.management.ThreadMXBean;
import io.latchwork.internal.Headroom;
import java.lang.management.ManagementFactory;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.concurrent.Callable;

/**
 * A scenario for a newly loaded copy of the library. The JVM takes memory to load a class or to link an atomic access,
 * which shows only the first time. A subclass is public, and marks the stretches of its one thread that may take none.
 */
public abstract class FirstUse implements Callable<Long> {
    private static final int TRIES = 3;

    private final ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    private long start = -1;
    private long bytes;

    protected abstract void run() throws Exception;

    /** Starts a stretch, unless one is under way. */
    protected final void fromHere() {
        if (start < 0) {
            start = threads.getCurrentThreadAllocatedBytes();
        }
    }

    protected final void untilHere() {
        bytes += threads.getCurrentThreadAllocatedBytes() - start;
        start = -1;
    }

    @Override
    public final Long call() throws Exception {
        fromHere();
        untilHere();
        bytes = 0;
        run();
        return bytes;
    }

    /** The compiler may allocate on any thread now and then. Loading and linking do so in every copy. */
    public static void assertAllocatesNothing(Class<? extends FirstUse> scenario) throws Exception {
        URL[] path = {locationOf(Headroom.class), locationOf(scenario)};
        long bytes = -1;
        for (int tried = 0; tried < TRIES && bytes != 0; tried++) {
            try (URLClassLoader fresh = new URLClassLoader(path, ClassLoader.getPlatformClassLoader())) {
                Object copy =
                        fresh.loadClass(scenario.getName()).getConstructor().newInstance();
                bytes = (Long) ((Callable<?>) copy).call();
            }
        }
        assertEquals(0, bytes, "bytes allocated while other threads could depend on this one");
    }

    private static URL locationOf(Class<?> type) {
        return type.getProtectionDomain().getCodeSource().getLocation();
    }
}
