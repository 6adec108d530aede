package io.latchwork.promises;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.groupclog.CommitLog;
import io.latchwork.groupclog.GroupUpdate;
import io.latchwork.groupclog.PageStore;
import io.latchwork.groupclog.XidStatus;
import io.latchwork.groupcommit.GroupCommit;
import io.latchwork.lockmanager.LockManager;
import io.latchwork.lwlock.LWLock;
import io.latchwork.transactions.CommitFailedException;
import io.latchwork.transactions.Transactions;
import io.latchwork.transactions.Transactions.Transaction;
import io.latchwork.waituntilfree.WaitUntilFree;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.net.URI;
import java.nio.channels.ClosedByInterruptException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

/**
 * A failure is a failure, whatever its class. Each callback throws each of the JDK's common throwables, with the interrupt
 * flag clear and set. It would work if it were called again, so a retry shows as a success.
 */
class ThrownByCallbacksTest {
    private static final String CLASS_FILES =
            "java/(lang|io|net|nio|nio/\\w+|util|util/concurrent)/\\w+(Exception|Error)";
    private static final Map<Class<?>, Object> ARGUMENTS =
            Map.of(String.class, "planted", Throwable.class, new IOException(), IOException.class, new IOException());
    private static final List<Throwable> THROWABLES = new ArrayList<>();

    private interface Case {
        void with(Failure failure) throws Exception;
    }

    private static final class Failure {
        final Throwable thrown;
        final boolean interrupts;
        int calls;

        Failure(Throwable thrown, boolean interrupts) {
            this.thrown = thrown;
            this.interrupts = interrupts;
        }

        /** Throws at the first call alone. Code in another JVM language can throw a class that is not declared. */
        @SuppressWarnings("unchecked")
        <X extends Throwable> long strike(long result) throws X {
            if (calls++ > 0) {
                return result;
            }
            if (interrupts) {
                Thread.currentThread().interrupt();
            }
            throw (X) thrown;
        }

        <X extends Throwable> X assertReportedBy(Class<X> type, Executable call) {
            X reported = assertThrows(type, call);
            assertTrue(
                    Stream.<Throwable>iterate(reported, cause -> cause != null, Throwable::getCause)
                            .anyMatch(thrown::equals),
                    () -> "the cause is lost in " + reported);
            return reported;
        }
    }

    @BeforeAll
    static void makeTheThrowables() throws IOException, ReflectiveOperationException {
        Path base = Path.of(URI.create("jrt:/java.base"));
        try (Stream<Path> files = Files.walk(base.resolve("java"))) {
            for (Path file : files.sorted().toList()) {
                String name = base.relativize(file).toString().replace(".class", "");
                if (name.matches(CLASS_FILES)) {
                    addAnInstanceOf(Class.forName(name.replace('/', '.')));
                }
            }
        }
        assertTrue(THROWABLES.stream()
                .map(Object::getClass)
                .toList()
                .containsAll(
                        List.of(ClosedByInterruptException.class, UncheckedIOException.class, OutOfMemoryError.class)));
    }

    private static void addAnInstanceOf(Class<?> type) throws ReflectiveOperationException {
        for (Constructor<?> maker : type.getConstructors()) {
            List<Class<?>> parameters = Arrays.asList(maker.getParameterTypes());
            if (type.getModifiers() == Modifier.PUBLIC && ARGUMENTS.keySet().containsAll(parameters)) {
                THROWABLES.add((Throwable) maker.newInstance(
                        parameters.stream().map(ARGUMENTS::get).toArray()));
            }
        }
    }

    private static void withEachFailure(Case test) {
        for (Throwable thrown : THROWABLES) {
            for (boolean interrupts : List.of(false, true)) {
                try {
                    test.with(new Failure(thrown, interrupts));
                    assertTrue(Thread.currentThread().isInterrupted() || !interrupts, "the interrupt is lost");
                } catch (Throwable e) {
                    throw new AssertionError("with " + thrown + (interrupts ? " and an interrupt" : ""), e);
                } finally {
                    Thread.interrupted();
                }
            }
        }
    }

    @Test
    void aFailedFlushIsFinal() {
        withEachFailure(failure -> {
            GroupCommit commit = GroupCommit.builder(failure::strike).noDelay().build();
            failure.assertReportedBy(IOException.class, () -> commit.awaitDurable(1));
            failure.assertReportedBy(IOException.class, () -> commit.awaitDurable(1));
            assertEquals(0, commit.durablePosition());
            assertEquals(1, failure.calls);
        });
    }

    @Test
    void aFailedJobIsFinalIfItWasAskedToBe() {
        withEachFailure(failure -> {
            WaitUntilFree work = WaitUntilFree.failStop();
            Executable ensure = () -> work.ensure(() -> failure.calls > 1, () -> failure.strike(0));
            failure.assertReportedBy(ExecutionException.class, ensure);
            failure.assertReportedBy(ExecutionException.class, ensure);
        });
    }

    @Test
    void aFailedUpdateIsThrownAsItIsAndNotRepeated() {
        withEachFailure(failure -> {
            LWLock lock = new LWLock();
            GroupUpdate<Long, RuntimeException> updates = new GroupUpdate<>(lock, failure::strike);
            assertSame(failure.thrown, assertThrows(Throwable.class, () -> updates.update(1L)));
            assertEquals(1, failure.calls);
            assertTrue(lock.tryLockExclusive());
        });
    }

    @Test
    void aFailedSyncOfAPageStoreIsFinal() {
        withEachFailure(failure -> {
            CommitLog log = CommitLog.builder().buffers(4).open(storeWith("sync", () -> failure.strike(0)));
            log.setStatus(1, XidStatus.COMMITTED);
            failure.assertReportedBy(Throwable.class, log::checkpoint);
            failure.assertReportedBy(IOException.class, log::checkpoint);
        });
    }

    @Test
    void aFailedWriteOfAPageIsMadeUpByTheNextCheckpoint() {
        withEachFailure(failure -> {
            CommitLog log = CommitLog.builder().buffers(4).open(storeWith("write", () -> failure.strike(0)));
            log.setStatus(1, XidStatus.COMMITTED);
            failure.assertReportedBy(Throwable.class, log::checkpoint);
            log.checkpoint();
            assertEquals(2, failure.calls);
        });
    }

    @Test
    void aFailedFlushOfTheLogKeepsThePageFromBeingWritten() {
        withEachFailure(failure -> {
            PageStore store = PageStore.inMemory();
            CommitLog log =
                    CommitLog.builder().buffers(4).logFlush(failure::strike).open(store);
            log.setStatus(1, XidStatus.COMMITTED, 1);
            failure.assertReportedBy(Throwable.class, log::checkpoint);
            assertEquals(-1, store.lastPage());
        });
    }

    @Test
    void aFailedAppendLeavesTheOutcomeOfACommitUnknown() {
        withEachFailure(failure -> {
            Transactions<String> system = Transactions.start(
                    LockManager.<String>builder().maxBackends(1).build(),
                    GroupCommit.builder(upTo -> upTo).noDelay().build(),
                    CommitLog.builder().buffers(4).open(PageStore.inMemory()),
                    0);
            Transaction<String> transaction = system.connect("client").begin();
            long xid = transaction.xid();
            CommitFailedException failed =
                    failure.assertReportedBy(CommitFailedException.class, () -> transaction.commit(failure::strike));
            assertEquals(CommitFailedException.Outcome.UNKNOWN, failed.outcome());
            assertEquals(XidStatus.IN_PROGRESS, system.status(xid));
        });
    }

    /** Returns a store in memory that runs a step before each call of one method. */
    private static PageStore storeWith(String method, Runnable step) {
        PageStore memory = PageStore.inMemory();
        return (PageStore) Proxy.newProxyInstance(
                PageStore.class.getClassLoader(), new Class<?>[] {PageStore.class}, (proxy, called, arguments) -> {
                    if (called.getName().equals(method)) {
                        step.run();
                    }
                    return called.invoke(memory, arguments);
                });
    }
}
