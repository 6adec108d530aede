package io.latchwork.checker;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.JRE;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Virtual threads, builders and the other parts of {@code Thread} that JDK 17 lacks. */
@EnabledForJreRange(min = JRE.JAVA_21)
class ThreadBuildersTest {
    private static final String SOURCE = """
            import java.time.Duration;
            import java.util.concurrent.*;
            import java.util.concurrent.locks.*;
            public class Built implements Callable<String> {
                static final Runnable NOTHING = () -> {};
                volatile Object seen;
                public String call() {
                    try {
                        %s
                    } catch (Exception e) {
                        return e.getClass().getSimpleName();
                    }
                }
            }
            """;

    @TempDir
    Path directory;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "return Thread.ofVirtual().unstarted(NOTHING).getName();",
                "Thread.ofVirtual().unstarted(NOTHING).setDaemon(false); return null;",
                "Thread t = Thread.ofVirtual().unstarted(NOTHING); t.setPriority(1); return t.getPriority() + \"\";",
                "Thread.ofVirtual().unstarted(() -> seen = 1).run(); return seen + \"\";",
                "Thread.ofVirtual().unstarted(null); return null;",
                "Thread.ofPlatform().unstarted(null); return null;",
                "Thread.ofPlatform().priority(11); return null;",
                "return Thread.ofPlatform().priority(2).stackSize(1).unstarted(NOTHING).getPriority() + \"\";",
                "return ((Object) Thread.ofVirtual() instanceof Thread.Builder.OfPlatform) + \"\";",
                "Thread.startVirtualThread(() -> seen = Thread.ofPlatform().unstarted(NOTHING).isDaemon()).join(); return seen + \"\";",
                "var b = Thread.ofPlatform().name(\"a\", 0); var f = b.factory(); b.name(\"b\"); return f.newThread(NOTHING).getName();",
                "var b = Thread.ofVirtual().name(\"a\", 0); b.factory().newThread(NOTHING); return b.unstarted(NOTHING).getName();",
                "return new Thread(NOTHING).join(Duration.ZERO) + \"\";",
                "Thread.currentThread().interrupt(); return Thread.currentThread().join(Duration.ZERO) + \" \" + Thread.interrupted();",
                "Thread t = Thread.ofVirtual().unstarted(NOTHING); synchronized (t) { t.start(); while (t.isAlive()) {} } return \"\";"
            })
    void givesWhatTheJvmGives(String body) throws Exception {
        try (URLClassLoader classes = compile(body)) {
            Callable<?> real =
                    (Callable<?>) classes.loadClass("Built").getConstructor().newInstance();
            assertEquals(
                    Set.of(String.valueOf(real.call())),
                    Checker.of(classes, "Built").saveIn(directory).verify().outcomes());
        }
    }

    @Test
    void aFactoryMayBeShared() throws IOException {
        try (URLClassLoader classes = compile("""
                ThreadFactory factory = Thread.ofVirtual().name("v", 0).factory();
                Thread.startVirtualThread(() -> factory.newThread(NOTHING));
                return factory.newThread(NOTHING).getName();
                """)) {
            assertEquals(
                    Set.of("v0", "v1"),
                    Checker.of(classes, "Built").saveIn(directory).verify().outcomes());
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                // Joining a virtual thread parks, and so uses up the permit.
                "LockSupport.unpark(Thread.currentThread()); Thread.startVirtualThread(NOTHING).join(); LockSupport.park(); return null;",
                // It has nothing to do with the thread's monitor, which is neither released nor notified.
                "Thread t = Thread.ofVirtual().unstarted(() -> { synchronized (Thread.currentThread()) {} }); synchronized (t) { t.start(); t.join(); } return null;",
                "Thread t = Thread.startVirtualThread(NOTHING); synchronized (t) { while (t.isAlive()) t.wait(); } return null;"
            })
    void deadlocks(String body) throws IOException {
        try (URLClassLoader classes = compile(body)) {
            Result result = Checker.of(classes, "Built").saveIn(directory).explore();
            assertEquals(
                    CounterExample.Kind.DEADLOCK,
                    result.counterExample().map(CounterExample::kind).orElse(null),
                    result::toString);
        }
    }

    private URLClassLoader compile(String body) throws IOException {
        return Javac.compile(directory, Map.of("Built", SOURCE.formatted(body)));
    }
}
