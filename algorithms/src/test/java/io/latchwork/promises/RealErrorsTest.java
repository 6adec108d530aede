package io.latchwork.promises;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.latchwork.groupclog.GroupUpdate;
import io.latchwork.groupcommit.GroupCommit;
import io.latchwork.lwlock.LWLock;
import io.latchwork.procarray.ProcArray;
import io.latchwork.readmostly.ReadMostlyLock;
import io.latchwork.testing.Background;
import io.latchwork.testing.OtherJvm;
import io.latchwork.testing.Victim;
import io.latchwork.waituntilfree.WaitUntilFree;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Shows on a real heap and a real stack what injected errors cannot: linking, and the true size of frames. */
class RealErrorsTest {
    @Test
    void theFirstReleaseOfAJvmWorksOnAFullHeap() throws IOException {
        assertEquals("all finished", OtherJvm.output(FullHeap.class, "-Xmx8m", "-XX:+UseSerialGC"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"-Xint", "-Xmixed"})
    void callsFromTheEndOfTheStackStrandNobody(String mode) throws IOException {
        assertEquals("all finished", OtherJvm.output(FullStack.class, mode, "-Xss256k"));
    }

    static final class FullHeap {
        private static Object[] ballast;

        public static void main(String[] arguments) throws Exception {
            LWLock lock = new LWLock();
            GroupUpdate<String, RuntimeException> group = new GroupUpdate<>(lock, request -> {});
            ProcArray array = new ProcArray();
            ProcArray.Member member = array.connect();
            long xid = member.xid();
            lock.lockExclusive();
            Thread leader = startUpdate(group);
            Thread follower = startUpdate(group);
            ReadMostlyLock readMostly = new ReadMostlyLock();
            long ticket = readMostly.lockShared();
            Thread writer = new Thread(readMostly::lockExclusive);
            writer.setDaemon(true);
            writer.start();
            Victim.awaitRest(writer);
            follower.join(1); // links the call
            fill(1024);
            fill(1);
            lock.unlockExclusive();
            member.close();
            readMostly.unlockShared(ticket);
            writer.join(10_000);
            follower.join(10_000);
            ballast = null;
            leader.join(10_000);
            readMostly.unlockExclusive();
            boolean finished = !follower.isAlive() && !array.isRunning(xid) && lock.tryLockExclusive();
            System.out.println(finished ? "all finished" : "stuck: " + lock);
        }

        /** Uses a bare thread, since a future needs memory to finish. */
        private static Thread startUpdate(GroupUpdate<String, RuntimeException> group) {
            Thread thread = new Thread(() -> group.update(""));
            thread.setDaemon(true);
            thread.start();
            Victim.awaitRest(thread);
            return thread;
        }

        private static void fill(int length) {
            try {
                while (true) {
                    Object[] more = new Object[length];
                    more[0] = ballast;
                    ballast = more;
                }
            } catch (OutOfMemoryError full) {
                return;
            }
        }
    }

    static final class FullStack {
        private static volatile boolean over;

        public static void main(String[] arguments) throws Exception {
            LWLock lock = new LWLock();
            GroupUpdate<String, RuntimeException> group = new GroupUpdate<>(lock, request -> LockSupport.parkNanos(1));
            WaitUntilFree work = WaitUntilFree.retrying();
            GroupCommit commit = GroupCommit.builder(upTo -> {
                        LockSupport.parkNanos(1);
                        return upTo;
                    })
                    .build();
            ReadMostlyLock readMostly = new ReadMostlyLock();
            AtomicLong appended = new AtomicLong();
            for (Background.Action call : List.<Background.Action>of(
                    () -> {
                        lock.lockExclusive();
                        try {
                            LockSupport.parkNanos(1);
                        } finally {
                            lock.unlockExclusive();
                        }
                    },
                    () -> {
                        long ticket = readMostly.lockShared();
                        try {
                            LockSupport.parkNanos(1);
                        } finally {
                            readMostly.unlockShared(ticket);
                        }
                        readMostly.lockExclusive();
                        readMostly.unlockExclusive();
                    },
                    () -> group.update(""),
                    () -> work.ensure(() -> false, () -> LockSupport.parkNanos(1)),
                    () -> commit.awaitDurable(appended.incrementAndGet()))) {
                diveAmongOthers(call);
            }
            System.out.println("all finished");
        }

        private static void diveAmongOthers(Background.Action call) throws Exception {
            call.run();
            over = false;
            List<Background<?>> others = new ArrayList<>();
            for (int i = 0; i < 2; i++) {
                others.add(Background.run(() -> {
                    while (!over) {
                        call.run();
                        LockSupport.parkNanos(100_000);
                    }
                }));
            }
            for (int round = 0; round < 5; round++) {
                dive(call);
            }
            over = true;
            for (Background<?> other : others) {
                other.result();
            }
        }

        /** Goes to the end of the stack, and calls from each frame on the way back until a call gets through. */
        @SuppressWarnings("InfiniteRecursion")
        private static void dive(Background.Action call) throws Exception {
            try {
                dive(call);
            } catch (StackOverflowError tooDeep) {
                call.run();
            }
        }
    }
}
