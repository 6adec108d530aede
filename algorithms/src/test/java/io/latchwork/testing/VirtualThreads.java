package io.latchwork.testing;

import java.util.concurrent.ThreadFactory;

/** The tests are compiled for Java 17, which has no virtual threads. */
public final class VirtualThreads {
    private VirtualThreads() {}

    public static ThreadFactory factory() throws ReflectiveOperationException {
        Object builder = Thread.class.getMethod("ofVirtual").invoke(null);
        return (ThreadFactory)
                Class.forName("java.lang.Thread$Builder").getMethod("factory").invoke(builder);
    }
}
