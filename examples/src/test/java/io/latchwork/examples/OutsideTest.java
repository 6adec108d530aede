package io.latchwork.examples;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.checker.Checker;
import io.latchwork.checker.ModelCheck;
import io.latchwork.checker.Threads;
import io.latchwork.checker.Verdict;
import io.latchwork.groupcommit.GroupCommit;
import io.latchwork.groupcommit.LogFile;
import io.latchwork.lockmanager.Backend;
import io.latchwork.lockmanager.LockManager;
import io.latchwork.lwlock.LWLock;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** What a user's project does. {@code release/test} also runs it outside the checkout, on the installed jars alone. */
@Timeout(120)
public class OutsideTest {
    public static class UnguardedCounter implements Callable<Integer> {
        private int count;

        void increment() {
            count++;
        }

        @Override
        public Integer call() throws InterruptedException {
            Thread other = new Thread(this::increment);
            other.start();
            increment();
            other.join();
            return count;
        }
    }

    public static class GuardedCounter extends UnguardedCounter {
        private final LWLock lock = new LWLock();

        @Override
        void increment() {
            lock.lockExclusive();
            super.increment();
            lock.unlockExclusive();
        }
    }

    public static class OneTransaction implements Callable<String> {
        @Override
        public String call() {
            try (Backend<String> backend = LockManager.<String>builder().build().connect("mine")) {
                return backend.begin().toString();
            }
        }
    }

    @Test
    void commits(@TempDir Path directory) throws IOException {
        Path file = directory.resolve("log");
        try (LogFile log = LogFile.create(file)) {
            GroupCommit commit = GroupCommit.builder(upTo -> log.sync()).build();
            commit.awaitDurable(log.append(new byte[] {'o', 'k'}));
            assertEquals(2, commit.durablePosition());
        }
        assertEquals("ok", Files.readString(file));
    }

    @ModelCheck
    void modelChecksAMethod() {
        GuardedCounter counter = new GuardedCounter();
        Threads.together(counter::increment, counter::increment);
        assertEquals(2, ((UnguardedCounter) counter).count);
        assertEquals("latchwork", getClass().getClassLoader().getName(), "it ran outside the checker");
    }

    @Test
    void modelChecksALambda() {
        Checker lambda = Checker.of(() -> {
            UnguardedCounter counter = new UnguardedCounter();
            Threads.together(counter::increment, () -> counter.count++);
        });
        AssertionError report = assertThrows(AssertionError.class, lambda::verify);
        assertTrue(report.getMessage().contains("counter.count"), report.getMessage());
    }

    @Test
    void modelChecksClassesOfItsOwn() {
        assertEquals(Verdict.COMPLETE, Checker.verify(GuardedCounter.class).verdict());
        assertEquals("[0/1]", Checker.verify(OneTransaction.class).outcomes().toString());
        AssertionError report = assertThrows(AssertionError.class, () -> Checker.verify(UnguardedCounter.class));
        assertTrue(report.getMessage().contains("data race"), report.getMessage());
    }
}
