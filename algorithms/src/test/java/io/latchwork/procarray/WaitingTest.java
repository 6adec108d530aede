package io.latchwork.procarray;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.groupclog.GroupUpdate;
import io.latchwork.lwlock.LWLock;
import io.latchwork.procarray.ProcArray.Member;
import io.latchwork.testing.Background;
import io.latchwork.testing.Victim;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** Which calls wait for which of the two locks. */
class WaitingTest {
    /** An array with a current snapshot, a member that has a subxid and one that has nothing. */
    private static final class Scene {
        final LWLock arrayLock = new LWLock();
        final LWLock xidLock = new LWLock();
        final ProcArray array =
                new ProcArray(3, 1, Layout.DENSE, List.of(arrayLock, xidLock).iterator()::next, GroupUpdate::new);
        final Member writer = array.connect();
        final Member reader = array.connect();
        final long subxid = writer.newSubxid();
        final Snapshot snapshot = writer.snapshot();

        void assertLocksAreFree() {
            assertTrue(arrayLock.tryLockExclusive() && xidLock.tryLockExclusive(), "a lock is still held");
        }
    }

    /** Says what the call waits for: any holder of the array lock, an exclusive one, or a holder of the xid lock. */
    private static String obstacles(Consumer<Scene> call) throws Exception {
        String found = "";
        if (waits(call, scene -> scene.arrayLock.lockShared(), scene -> scene.arrayLock.unlockShared())) {
            found += "readers ";
        }
        if (waits(call, scene -> scene.arrayLock.lockExclusive(), scene -> scene.arrayLock.unlockExclusive())) {
            found += "ends ";
        }
        if (waits(call, scene -> scene.xidLock.lockExclusive(), scene -> scene.xidLock.unlockExclusive())) {
            found += "xids ";
        }
        return found.strip();
    }

    private static boolean waits(Consumer<Scene> call, Consumer<Scene> lock, Consumer<Scene> unlock) throws Exception {
        Scene scene = new Scene();
        lock.accept(scene);
        Background<?> caller = Background.run(() -> call.accept(scene));
        Victim.awaitRest(caller.thread());
        boolean waited = !caller.isDone();
        unlock.accept(scene);
        caller.result();
        scene.assertLocksAreFree();
        return waited;
    }

    @Test
    void aReaderWaitsForNothingWhileTheSnapshotIsCurrent() throws Exception {
        assertEquals("", obstacles(scene -> {
            assertEquals(scene.snapshot, scene.reader.snapshot());
            assertEquals(scene.snapshot, scene.reader.snapshot());
            assertTrue(scene.reader.holdsSnapshot() && scene.array.isRunning(scene.subxid));
            scene.reader.end();
            scene.writer.releaseSnapshots();
            assertEquals(1, scene.writer.xid());
        }));
    }

    @Test
    void otherCallsWaitForTheirOwnLocksAndGiveThemBack() throws Exception {
        assertEquals("xids", obstacles(scene -> scene.reader.xid()));
        assertEquals("xids", obstacles(scene -> scene.writer.newSubxid()));
        assertEquals("ends", obstacles(scene -> scene.array.oldestNeededXid()));
        assertEquals("ends xids", obstacles(scene -> scene.array.memberRunning(1)));
        assertEquals("readers ends", obstacles(scene -> scene.array.connect()));
        assertEquals("readers ends", obstacles(scene -> scene.writer.end()));
        assertEquals("readers ends", obstacles(scene -> scene.writer.abortSubxidsFrom(scene.subxid)));
        assertEquals("readers ends xids", obstacles(scene -> scene.array.statistics()));
        assertEquals("readers ends xids", obstacles(scene -> scene.writer.close()));
    }

    @Test
    void aNewSnapshotWaitsForAnEndAndThenGivesTheLockBack() throws Exception {
        List<Consumer<Scene>> readers = List.of(
                scene -> assertFalse(scene.array.isRunning(1)),
                scene -> assertFalse(scene.reader.snapshot().isRunning(1)));
        for (Consumer<Scene> read : readers) {
            assertTrue(waits(
                    read,
                    scene -> {
                        scene.writer.end();
                        scene.arrayLock.lockExclusive();
                    },
                    scene -> scene.arrayLock.unlockExclusive()));
        }
    }

    @Test
    void ofTwoWhoWaitForTheLastPlaceOneIsRefused() throws Exception {
        Scene scene = new Scene();
        Callable<String> connect = () -> {
            try {
                return "number " + scene.array.connect().number();
            } catch (IllegalStateException full) {
                return "refused";
            }
        };
        scene.arrayLock.lockShared();
        Background<String> first = Background.call(connect).asleep();
        Background<String> second = Background.call(connect).asleep();
        scene.arrayLock.unlockShared();
        assertEquals(Set.of("number 2", "refused"), Set.of(first.result(), second.result()));
    }

    @Test
    void aSnapshotTakenWhileAnAbortWaitsDoesNotOutliveIt() throws Exception {
        Scene scene = new Scene();
        scene.arrayLock.lockShared();
        Background<?> abort = Background.waiting(() -> scene.writer.abortSubxidsFrom(scene.subxid));
        assertTrue(scene.array.isRunning(scene.subxid));
        scene.arrayLock.unlockShared();
        abort.result();
        assertFalse(scene.array.isRunning(scene.subxid));
    }

    @Test
    void aLeaverThatWaitsForTheArrayKeepsNobodyFromAnXid() throws Exception {
        Scene scene = new Scene();
        scene.arrayLock.lockShared();
        Background<?> leaver = Background.waiting(scene.reader::close);
        assertTrue(scene.xidLock.tryLockExclusive());
        scene.xidLock.unlockExclusive();
        scene.arrayLock.unlockShared();
        leaver.result();
    }

    @Test
    void aSubxidIsNotTakenBeforeTheXidLock() throws Exception {
        LWLock xidLock = new LWLock();
        ProcArray array = new ProcArray(
                1,
                Long.MAX_VALUE - 1,
                Layout.DENSE,
                List.of(new LWLock(), xidLock).iterator()::next,
                GroupUpdate::new);
        Member member = array.connect();
        member.xid(); // the last, so that an attempt to take another shows
        xidLock.lockExclusive();
        Background<?> caller = Background.waiting(member::newSubxid);
        xidLock.unlockExclusive();
        assertInstanceOf(IllegalStateException.class, caller.thrown());
    }
}
