package io.latchwork.lockmanager;

import static io.latchwork.LockMode.ACCESS_EXCLUSIVE;
import static io.latchwork.LockMode.ACCESS_SHARE;
import static io.latchwork.LockMode.EXCLUSIVE;
import static io.latchwork.LockMode.ROW_EXCLUSIVE;
import static io.latchwork.LockMode.SHARE;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.latchwork.DeadlockException;
import io.latchwork.LockMode;
import io.latchwork.lazyvxid.Vxid;
import io.latchwork.testing.Background;
import io.latchwork.testing.Background.Action;
import io.latchwork.testing.Episodes;
import io.latchwork.testing.Misuses;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What must leave a lock manager as it was, with its fast path and its transactions. */
class LockManagerStateTest {
    private final LockManager.Builder<String> builder = LockManager.<String>builder()
            .maxBackends(1 + Episodes.WAITERS)
            .fastPathSlots(16)
            .sizes(2, 4)
            .deadlockTimeout(Duration.ZERO);
    private final LockManager<String> manager = builder.build();
    private final Backend<String> holder = manager.connect("holder");
    private final List<Backend<String>> waiters = Stream.generate(() -> manager.connect("waiter"))
            .limit(Episodes.WAITERS)
            .toList();
    private final Episodes episodes = new Episodes(manager, holder, waiters)
            .ignoring(Episodes.LOCK_TABLE_CACHES)
            .ignoring(Episodes.CHANCE_CONTENTION);

    @Test
    void misuseChangesNothing() throws Exception {
        new Misuses(builder).sweepArguments(builder);
        Backend<String> stranger = builder.build().connect("stranger");
        Vxid foreign = stranger.begin();
        Backend<String> waiter = waiters.get(0);
        Misuses misuses = new Misuses(manager, holder, waiters, stranger).given(EXCLUSIVE, waiter.begin(), holder);
        misuses.ignoring("LockManager.lowestMaybeFree"); // where the next search for a number starts
        Action inAnyState = () -> {
            misuses.sweepArguments(manager);
            misuses.sweepArguments(holder);
            misuses.refuse(
                    () -> manager.connect("one too many"),
                    () -> manager.blockersOf(stranger),
                    () -> holder.awaitEnd(foreign),
                    () -> holder.unlock("key", SHARE),
                    () -> holder.unlock("key", ROW_EXCLUSIVE),
                    () -> holder.unlock("another key", ACCESS_SHARE));
        };
        inAnyState.run();
        misuses.refuse(holder::end);

        Vxid own = holder.begin();
        holder.lock("key", ACCESS_SHARE);
        inAnyState.run();
        misuses.refuse(holder::begin, () -> holder.awaitEnd(own), () -> holder.tryAwaitEnd(own, Duration.ZERO));

        holder.lock("key", EXCLUSIVE);
        List<Action> waits = List.of(
                () -> waiter.lock("key", ACCESS_EXCLUSIVE),
                () -> waiter.awaitEnd(own),
                () -> waiter.awaitConflicting("key", SHARE));
        for (Action wait : waits) {
            Background<?> waiting = Background.waiting(wait);
            inAnyState.run();
            misuses.sweepCalls(waiter);
            waiting.thread().interrupt();
            assertInstanceOf(InterruptedException.class, waiting.thrown());
        }

        holder.close();
        Backend<String> successor = manager.connect("successor");
        successor.begin();
        successor.lock("key", ACCESS_SHARE);
        misuses.sweepCalls(holder);
    }

    @Test
    void repeatedWaitsLeaveNothingBehind() throws Exception {
        for (List<LockMode> modes :
                List.of(List.of(ACCESS_SHARE, ACCESS_EXCLUSIVE), List.of(ACCESS_EXCLUSIVE, ACCESS_SHARE))) {
            episodes.repeatWaits("a lock, " + modes, () -> hold(modes.get(0)), (waiter, timeout) -> {
                waiters.get(waiter).lock("key", modes.get(1), timeout);
                waiters.get(waiter).unlock("key", modes.get(1));
            });
        }
        episodes.repeatWaits(
                "the holders of a key",
                () -> hold(ROW_EXCLUSIVE),
                (waiter, timeout) -> waiters.get(waiter).tryAwaitConflicting("key", SHARE, timeout));
        AtomicReference<Vxid> running = new AtomicReference<>();
        episodes.repeatWaits(
                "a transaction",
                () -> {
                    running.set(holder.begin());
                    return holder::end;
                },
                (waiter, timeout) -> waiters.get(waiter).tryAwaitEnd(running.get(), timeout));
    }

    @Test
    void repeatedDeadlocksAndVisitsLeaveNothingBehind() throws Exception {
        Backend<String> other = waiters.get(0);
        episodes.repeat("a deadlock and a failed try", () -> {
            holder.lock("key", ACCESS_SHARE);
            other.lock("key", ACCESS_SHARE);
            assertFalse(other.tryLock("key", ACCESS_EXCLUSIVE));
            Background<?> survivor = Background.waiting(() -> other.lock("key", ACCESS_EXCLUSIVE));
            assertThrows(DeadlockException.class, () -> holder.lock("key", ACCESS_EXCLUSIVE));
            holder.unlockAll();
            survivor.result();
            other.unlockAll();
        });
        waiters.forEach(Backend::close);
        for (int[] order : new int[][] {{0, 1, 2}, {1, 0, 2}, {1, 2, 0}, {2, 1, 0}}) {
            episodes.repeat("backends that leave with more locks than slots", () -> {
                List<Backend<String>> visitors = Stream.generate(() -> manager.connect("visitor"))
                        .limit(3)
                        .toList();
                for (Backend<String> visitor : visitors) {
                    visitor.begin();
                    for (int key = 0; key < 40; key++) {
                        visitor.lock("key " + key, key % 4 == 0 ? SHARE : ACCESS_SHARE);
                    }
                }
                for (int next : order) {
                    visitors.get(next).close();
                }
            });
        }
    }

    private Action hold(LockMode mode) throws Exception {
        holder.lock("key", mode);
        return holder::unlockAll;
    }
}
