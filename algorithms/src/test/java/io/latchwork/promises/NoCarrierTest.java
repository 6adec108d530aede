package io.latchwork.promises;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.latchwork.groupclog.GroupUpdate;
import io.latchwork.groupcommit.GroupCommit;
import io.latchwork.lwlock.LWLock;
import io.latchwork.readmostly.ReadMostlyLock;
import io.latchwork.testing.Background;
import io.latchwork.testing.OnlyCarrier;
import io.latchwork.testing.OtherJvm;
import io.latchwork.testing.Victim;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.JRE;

/** Real virtual threads sleep first in each queue, and then a long computation takes their only carrier. */
class NoCarrierTest {
    @Test
    @EnabledForJreRange(min = JRE.JAVA_21)
    void platformThreadsGoOn() throws IOException {
        assertEquals(
                "all finished",
                OtherJvm.output(
                        Starved.class,
                        "-Djdk.virtualThreadScheduler.parallelism=1",
                        "-Djdk.virtualThreadScheduler.maxPoolSize=1"));
    }

    static final class Starved {

        public static void main(String[] arguments) throws Exception {
            CompletableFuture<Void> device = new CompletableFuture<>();
            GroupCommit busy = GroupCommit.builder(upTo -> {
                        device.join();
                        return upTo;
                    })
                    .build();
            GroupCommit delayed = GroupCommit.builder(upTo -> upTo)
                    .fixedDelay(Duration.ofMillis(500), 0, () -> 0)
                    .build();
            LWLock lock = new LWLock();
            GroupUpdate<String, RuntimeException> group = new GroupUpdate<>(lock, request -> {});
            Background.Action write = () -> {
                lock.lockExclusive();
                lock.unlockExclusive();
            };
            ReadMostlyLock readMostly = new ReadMostlyLock();
            Background.Action revoke = () -> {
                readMostly.lockExclusive();
                readMostly.unlockExclusive();
            };
            long ticket = readMostly.lockShared();
            lock.lockExclusive();
            Background.run(() -> busy.awaitDurable(1)).asleep();

            List<Background.Action> calls = List.of(
                    write, revoke, () -> group.update(""), () -> busy.awaitDurable(2), () -> delayed.awaitDurable(1));
            List<FutureTask<?>> virtual = OnlyCarrier.occupyBehind(calls);

            List<Background<?>> platform = new ArrayList<>();
            for (Background.Action call : calls) {
                Background<?> caller = Background.run(call);
                Victim.awaitRest(caller.thread());
                platform.add(caller);
            }
            lock.unlockExclusive();
            readMostly.unlockShared(ticket);
            device.complete(null);
            for (Background<?> caller : platform) {
                caller.result();
            }
            OnlyCarrier.free();
            for (FutureTask<?> task : virtual) {
                task.get();
            }
            System.out.println("all finished");
        }
    }
}
