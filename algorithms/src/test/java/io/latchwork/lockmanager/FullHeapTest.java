package io.latchwork.lockmanager;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.latchwork.LockMode;
import io.latchwork.testing.OtherJvm;
import java.io.IOException;
import org.junit.jupiter.api.Test;

/** Injected errors do not show what the JVM itself allocates when code runs for the first time. */
class FullHeapTest {
    @Test
    void theFirstReleasesOfAProcessNeedNoMemory() throws IOException {
        assertEquals("[] []", OtherJvm.output(Engine.class, "-Xmx8m", "-XX:+UseSerialGC", "-XX:-UseTLAB"));
    }

    static final class Engine {
        private static Object[] hog;

        public static void main(String[] arguments) {
            LockManager<String> locks = LockManager.<String>builder().build();
            Backend<String> backend = locks.connect("b");
            backend.begin();
            backend.tryLock("table", LockMode.ROW_EXCLUSIVE);
            backend.tryLock("row", LockMode.EXCLUSIVE);
            for (int size = 1024; size > 0; size /= 4) {
                fill(size);
            }
            try {
                backend.close();
            } finally {
                hog = null;
            }
            System.out.println(locks.status() + " " + locks.vxidStatus());
        }

        private static void fill(int size) {
            try {
                while (true) {
                    Object[] more = new Object[size];
                    more[0] = hog;
                    hog = more;
                }
            } catch (OutOfMemoryError full) {
                return;
            }
        }
    }
}
