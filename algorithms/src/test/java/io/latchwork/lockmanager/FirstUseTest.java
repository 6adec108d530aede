package io.latchwork.lockmanager;

import static io.latchwork.LockMode.EXCLUSIVE;
import static io.latchwork.LockMode.ROW_EXCLUSIVE;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.sun.management.ThreadMXBean;
import io.latchwork.LockMode;
import java.io.IOException;
import java.io.InputStream;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

/** The JVM takes memory when code first runs, which must not be while others depend on that thread. */
class FirstUseTest {
    /** Loads the library, and the scenario below, as a new process would. */
    private static final class FreshLoader extends ClassLoader {
        FreshLoader() {
            super(FirstUseTest.class.getClassLoader());
        }

        boolean hasLoaded(Class<?> original) {
            return findLoadedClass(original.getName()) != null;
        }

        @Override
        protected synchronized Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (!name.startsWith("io.latchwork.")) {
                return super.loadClass(name, resolve);
            }
            Class<?> loaded = findLoadedClass(name);
            if (loaded != null) {
                return loaded;
            }
            try (InputStream file = getResourceAsStream(name.replace('.', '/') + ".class")) {
                byte[] code = file.readAllBytes();
                return defineClass(name, code, 0, code.length);
            } catch (IOException e) {
                throw new ClassNotFoundException(name, e);
            }
        }
    }

    /** Returns the bytes that the first weak lock and the first close take. */
    public static final class FirstCalls implements Supplier<List<Long>> {
        @Override
        public List<Long> get() {
            ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
            LockManager<String> locks = LockManager.<String>builder().build();
            Backend<String> backend = locks.connect("b");
            backend.begin();
            backend.tryLock("row", EXCLUSIVE);
            String key = "table";
            LockMode weak = ROW_EXCLUSIVE;
            long start = threads.getCurrentThreadAllocatedBytes();
            backend.tryLock(key, weak);
            long locked = threads.getCurrentThreadAllocatedBytes();
            backend.close();
            long closed = threads.getCurrentThreadAllocatedBytes();
            return List.of(locked - start, closed - locked);
        }
    }

    @Test
    void claimsReleasesAndEventsAreLinkedBeforeTheFirstManagerIsBuilt() throws Exception {
        Object bytes = null;
        // The JVM itself allocates a little now and then, but what a first use needs is needed every time.
        for (int tries = 0; tries < 4 && !List.of(0L, 0L).equals(bytes); tries++) {
            FreshLoader loader = new FreshLoader();
            Class<?> scenario = loader.loadClass(FirstCalls.class.getName());
            bytes = ((Supplier<?>) scenario.getConstructor().newInstance()).get();
            assertTrue(loader.hasLoaded(WaitEvent.class));
        }
        assertEquals(List.of(0L, 0L), bytes);
    }
}
