package io.latchwork.groupclog;

import static io.latchwork.groupclog.WatchedStore.PAGE;
import static io.latchwork.groupclog.XidStatus.COMMITTED;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.latchwork.lwlock.LWLock;
import io.latchwork.testing.Background;
import java.io.IOException;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;

/** A bank of one slot, in which a call is held or fails half way. */
class PageBankTest {
    private final WatchedStore store = new WatchedStore();
    private volatile Runnable atTheGate = () -> {};
    private LWLock bankLock;
    private final PageBank bank = new PageBank(
            new PageBank.Backing(store, position -> {}, xid -> atTheGate.run(), 1, 0, false),
            1,
            LWLock::new,
            (lock, action) -> {
                bankLock = lock;
                return new GroupUpdate<>(lock, action);
            });

    private void commit(long xid) throws IOException {
        bank.set(xid / PAGE, xid, PageBank.NO_OTHERS, COMMITTED, 0);
    }

    private XidStatus status(long xid) throws IOException {
        return bank.status(xid / PAGE, xid);
    }

    /** Starts the calls in turn, sees that each has to wait, and lets them all end. */
    private static void allWaitUntil(Runnable release, Background.Action... calls) throws Exception {
        List<Background<?>> waiting = new ArrayList<>();
        try {
            for (Background.Action call : calls) {
                waiting.add(Background.run(call).asleep());
            }
        } finally {
            release.run();
        }
        for (Background<?> call : waiting) {
            call.result();
        }
    }

    @Test
    void nobodyPutsBackAPageThatIsBeingEvicted() throws Exception {
        commit(0);
        allWaitUntil(
                store.holdNext("write 0")::release,
                () -> status(PAGE),
                bank::writeDirtyPages,
                () -> bank.dropBefore(0),
                () -> commit(1));
        bank.writeDirtyPages();
        assertEquals(List.of(COMMITTED, COMMITTED), List.of(store.stored(0), store.stored(1)));
    }

    @Test
    void anEvictionDoesNotOvertakeTheWriteOfAnOlderCopy() throws Exception {
        commit(0);
        allWaitUntil(store.holdNext("write 0")::release, bank::writeDirtyPages, () -> {
            commit(1);
            status(PAGE);
        });
        assertEquals(COMMITTED, store.stored(1));
    }

    @Test
    void noPageMovesIntoASlotThatIsBeingEmptied() throws Exception {
        commit(0);
        store.newCalls();
        List<String> meanwhile = new ArrayList<>();
        bankLock.lockExclusive();
        allWaitUntil(
                () -> {
                    meanwhile.addAll(store.newCalls());
                    bankLock.unlockExclusive();
                },
                () -> bank.dropBefore(1),
                () -> status(PAGE));
        assertEquals(List.of(), meanwhile);
        assertEquals(List.of("read 1"), store.newCalls());
    }

    /** Closing relies on this: it shuts the gate, and then writes the pages once. */
    @Test
    void aChangeThatHasPassedTheGateIsWrittenEvenIfItsPageWasClean() throws Exception {
        status(0);
        Semaphore passed = new Semaphore(0);
        atTheGate = passed::acquireUninterruptibly;
        allWaitUntil(passed::release, () -> commit(1), bank::writeDirtyPages);
        assertEquals(COMMITTED, store.stored(1));
    }

    @Test
    void aPageThatAnErrorLeftOutIsFoundByTheNextMiss() throws Exception {
        leaveOutADirtyPage();
        assertEquals(COMMITTED, status(0));
    }

    @Test
    void aPageThatAnErrorLeftOutIsWrittenByACheckpoint() throws Exception {
        leaveOutADirtyPage();
        bank.writeDirtyPages();
        assertEquals(COMMITTED, store.stored(0));
    }

    @Test
    void aPageThatAnErrorLeftOutIsForgottenByATruncation() throws Exception {
        leaveOutADirtyPage();
        bank.dropBefore(1);
        bank.writeDirtyPages();
        assertEquals(List.of(), store.newCalls());
    }

    /**
     * Makes an eviction's write fail, and then also the step that puts the page back. No {@code Fault} strikes there,
     * since taking the lock has checked the stack, but another JVM may leave that check out. So the step is given a slot
     * that does not exist.
     */
    private void leaveOutADirtyPage() throws Exception {
        Field slot = PageBank.class.getDeclaredField("displacedSlot");
        slot.setAccessible(true);
        commit(0);
        store.beforeNext("write 0", () -> {
            try {
                slot.setInt(bank, -1);
            } catch (IllegalAccessException e) {
                throw new LinkageError("the field is out of reach", e);
            }
            throw new IOException("injected");
        });
        assertThrows(IndexOutOfBoundsException.class, () -> status(PAGE));
        slot.setInt(bank, 0);
        store.newCalls();
    }
}
