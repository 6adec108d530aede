package io.latchwork.checker;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Other tests, and tools such as the flight recorder, set system properties while a search runs. */
class SystemPropertiesTest {
    private static final String NAME = "latchwork.test.setting";

    public static final class Reader implements Callable<String> {
        @Override
        public String call() throws InterruptedException {
            String seen = System.getProperty(NAME) + " "
                    + System.getProperties().stringPropertyNames().contains(NAME + ".later");
            AtomicInteger shared = new AtomicInteger();
            Thread other = new Thread(shared::incrementAndGet);
            other.start();
            int count = shared.get();
            other.join();
            return seen + " " + count;
        }
    }

    @AfterEach
    void clear() {
        System.clearProperty(NAME);
        System.clearProperty(NAME + ".later");
    }

    @Test
    void everyExecutionSeesThemAsTheyWereBeforeTheSearch() {
        System.setProperty(NAME, "before");
        Result result = Checker.of(Reader.class).explore((execution, ending) -> {
            System.setProperty(NAME, "after");
            System.setProperty(NAME + ".later", "");
            return ending;
        });
        assertEquals(Set.of("before false 0", "before false 1"), Set.copyOf(result.outcomes()), result.toString());
    }
}
