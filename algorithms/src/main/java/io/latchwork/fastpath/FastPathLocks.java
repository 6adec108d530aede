package io.latchwork.fastpath;

import io.latchwork.DeadlockException;
import io.latchwork.LockMode;
import io.latchwork.internal.Hashes;
import io.latchwork.internal.Modes;
import io.latchwork.internal.SharedTable;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * Keeps weak locks in a backend's own slots, and moves them to the shared table when somebody asks for a strong lock.
 * The caller counts re-entries, remembers which slot a key had, and names a key as {@link SharedTable} says.
 *
 * <p><b>State.</b> Each counter holds the number of strong locks, held or asked for, on the keys that hash to it. A
 * slot has a key and a word, and is free if the word has no modes. A key uses one of the 16 slots from where it hashes.
 *
 * <table>
 * <caption>A slot's word</caption>
 * <tr><th>Bits<th>Name<th>Meaning
 * <tr><td>0-2<td>modes<td>The weak modes held here
 * <tr><td>3<td>CLAIMED<td>The owner is deciding whether to add a mode; nobody else may change the word
 * <tr><td>4-31<td>VERSION<td>Counts the modes ever added, so that a listing notices when the slot is reused
 * <tr><td>32-63<td>hash<td>Of the key
 * </table>
 *
 * <p><b>Protocol.</b> A weak locker that sees a zero counter (W1) claims a slot (W2), reads the counter again (W3), and
 * ends the claim, adding its mode if the counter was still zero (W4). Otherwise it asks the table. A strong locker raises
 * the counter (S1), and reads the slots of every backend, its own too, waiting out any claim for that hash (S2). It
 * empties each that has its key, inside the table's critical section that enters those modes (S3). Then it asks the
 * table (S4). To unlock, a backend takes the modes out of its slot (U1), and releases in the table those that were not
 * there (U2). A strong lock lowers the counter last, and so does a strong request that fails in any way (U3).
 *
 * <p><b>Invariants.</b> NoConflict: no two backends hold conflicting modes, counting slots and table together.
 * SlotsDrained: from the end of a strong locker's scan until its U3, no slot has a mode for that hash and key. It holds
 * because each side writes and then reads what the other writes, so either S2 sees the claim or W3 sees the counter.
 * NeverAbsent: outside the table's critical sections, a held lock is in a slot or in the table. CountsBalance: a counter
 * equals the number of strong requests between their S1 and U3.
 *
 * <p><b>Linearization points.</b> A weak lock in a slot: W3. Its release: U1. Anything else: in the table.
 *
 * <p><b>Ordering.</b> W2, W3, S1 and S2 are volatile, because release and acquire do not order a write before a read.
 * So is the list of backends, against a backend that connects during a scan. U1 happens-before a strong lock whose S2
 * finds the slot empty, and U3 before a weak lock whose W3 reads zero. {@link Slots} explains the weaker accesses. W1, a
 * listing, disconnecting and the reads in connecting need less than volatile, and stay so because x86 gains nothing from
 * a weaker read and disconnecting is rare.
 *
 * <p><b>Progress.</b> The fast path never waits. A scan waits for at most one claim of each backend, thanks to W1, and a
 * claim spans a few instructions and none of the user's code. Full slots and shared counters cost only speed.
 *
 * <p><b>Departures from PostgreSQL.</b> A claim on one slot replaces the backend's mutex. So a lock and its release take
 * two atomic updates, not four, and a scan writes nothing where it finds nothing. The counter is lowered after the
 * table entry has gone, not before.
 *
 * @param <O> a backend, as the shared table knows it
 */
public final class FastPathLocks<O> {
    public static final int NO_SLOT = -1;

    /** Receives what one slot holds. */
    public interface Listing<O> {
        void add(O owner, Object key, int modes);
    }

    private static final int WINDOW = 16;
    private static final int CLAIMED = 1 << 3;
    private static final int VERSION = 1 << 4;

    private final SharedTable<O> table;
    private final int slotCount;
    private final int window;
    private final AtomicIntegerArray strongCounts;
    private final AtomicReferenceArray<@Nullable Slots<O>> backends;
    private final AtomicInteger backendsEverUsed = new AtomicInteger();

    /** With no slots, every lock goes to the table and a strong one visits nobody. */
    public FastPathLocks(SharedTable<O> table, int maxBackends, int slotCount, int counters) {
        this.table = table;
        this.slotCount = slotCount;
        window = Math.min(WINDOW, slotCount);
        strongCounts = new AtomicIntegerArray(counters);
        backends = new AtomicReferenceArray<>(maxBackends);
    }

    /** Adds a backend under a number that is not in use. */
    public Slots<O> connect(O owner, int number) {
        Slots<O> slots = new Slots<>(owner, number, slotCount);
        backends.set(number, slots);
        int used = backendsEverUsed.get();
        while (used <= number && !backendsEverUsed.compareAndSet(used, number + 1)) {
            used = backendsEverUsed.get();
        }
        return slots;
    }

    /** Removes a backend that holds nothing. A scan that has already reached it finds its slots empty. */
    public void disconnect(Slots<O> own) {
        backends.set(own.number, null);
    }

    /**
     * Takes a mode that the backend does not hold, if it can go in a slot.
     *
     * @param lastSlot the last slot returned for this key while the backend has held it, or {@link #NO_SLOT}
     * @return the slot, or {@link #NO_SLOT} if the caller must use {@link #lockInTable}
     */
    public int lockInSlot(Slots<O> own, Object key, int hash, LockMode mode, int lastSlot) {
        int counter = counterOf(hash);
        if (!Modes.has(Modes.WEAK, mode) || strongCounts.get(counter) != 0) { // W1
            return NO_SLOT;
        }
        int slot = lastSlot != NO_SLOT && own.hasKey(lastSlot, key) ? lastSlot : freeSlot(own, hash);
        if (slot == NO_SLOT) {
            return NO_SLOT;
        }
        long before = own.word(slot);
        if (!own.replaceWord(slot, before, word(hash, (int) before | CLAIMED))) { // W2
            return NO_SLOT; // a strong locker has just emptied it
        }
        if (strongCounts.get(counter) != 0) { // W3
            own.publishWord(slot, before); // W4
            return NO_SLOT;
        }
        own.publishKey(slot, key);
        own.publishWord(slot, word(hash, ((int) before + VERSION) | Modes.of(mode))); // W4
        return slot;
    }

    /** Takes a mode that the backend does not hold, as {@link SharedTable#acquire} does. */
    public boolean lockInTable(Slots<O> own, Object key, int hash, LockMode mode, long nanos)
            throws DeadlockException, InterruptedException {
        if (!Modes.has(Modes.STRONG, mode)) {
            return table.acquire(own.owner, key, hash, mode, nanos);
        }
        boolean granted = false;
        strongCounts.getAndAdd(counterOf(hash), 1); // S1
        try {
            scan(key, hash);
            granted = table.acquire(own.owner, key, hash, mode, nanos); // S4
            return granted;
        } finally {
            if (!granted) {
                strongCounts.getAndAdd(counterOf(hash), -1); // U3
            }
        }
    }

    /** Releases modes that the backend holds, wherever they are now. */
    public void unlock(Slots<O> own, Object key, int hash, int modes, int lastSlot) {
        int inTable = modes;
        if (lastSlot != NO_SLOT && own.hasKey(lastSlot, key)) {
            long seen = own.word(lastSlot);
            int here = modesOf(seen) & modes;
            // Only a transfer makes this fail, and that empties the slot.
            boolean transferred = here != 0 && !own.replaceWord(lastSlot, seen, seen - here); // U1
            if (transferred || modesOf(seen) == here) {
                own.publishKey(lastSlot, null);
            }
            inTable = transferred ? modes : modes - here;
        }
        if (inTable != 0) {
            table.release(own.owner, key, hash, inTable); // U2
            int strong = Integer.bitCount(inTable & Modes.STRONG);
            if (strong != 0) {
                strongCounts.getAndAdd(counterOf(hash), -strong); // U3
            }
        }
    }

    /** Moves to the table every lock on this key that is held throughout the call. */
    public void moveToTable(Object key, int hash) {
        strongCounts.getAndAdd(counterOf(hash), 1); // S1
        try {
            scan(key, hash);
        } finally {
            strongCounts.getAndAdd(counterOf(hash), -1); // U3
        }
    }

    /** Lists every slot that is in use throughout the call, and nothing that was not held during it. */
    public void list(Listing<O> listing) {
        for (int number = 0, used = backendsEverUsed.get(); number < used; number++) {
            Slots<O> slots = backends.get(number);
            for (int slot = 0; slots != null && slot < slotCount; slot++) {
                long seen = slots.word(slot);
                while (modesOf(seen) != 0) {
                    Object key = slots.key(slot);
                    long again = slots.word(slot);
                    if (again == seen && key != null) {
                        listing.add(slots.owner, key, modesOf(seen));
                        break;
                    }
                    seen = again;
                }
            }
        }
    }

    int strongCount(int hash) {
        return strongCounts.get(counterOf(hash));
    }

    private void scan(Object key, int hash) {
        int home = Hashes.index(hash, slotCount);
        int used = window == 0 ? 0 : backendsEverUsed.get();
        for (int number = 0; number < used; number++) {
            Slots<O> slots = backends.get(number);
            for (int step = 0; slots != null && step < window; step++) {
                int slot = wrap(home + step);
                if (modesOf(settledWord(slots, slot, hash)) != 0) { // S2
                    transfer(slots, slot, key, hash);
                }
            }
        }
    }

    private void transfer(Slots<O> slots, int slot, Object key, int hash) {
        // The slot cannot pass to another key with this hash, because that key's counter is ours too.
        Object theirKey = slots.key(slot);
        if (theirKey != null && key.equals(theirKey)) {
            table.adopt(slots.owner, theirKey, hash, () -> empty(slots, slot, hash));
        }
    }

    private static int empty(Slots<?> slots, int slot, int hash) {
        while (true) {
            long seen = settledWord(slots, slot, hash);
            int modes = modesOf(seen);
            if (modes == 0 || slots.replaceWord(slot, seen, seen - modes)) { // S3
                return modes;
            }
        }
    }

    /** Returns the word once it is not claimed, or zero if it is for another hash. */
    @SuppressWarnings("ThreadPriorityCheck") // the yield is for speed, not for correctness
    private static long settledWord(Slots<?> slots, int slot, int hash) {
        long seen = slots.word(slot);
        while (hashOf(seen) == hash && (seen & CLAIMED) != 0) {
            Thread.yield(); // a claim is so short that its owner is probably waiting for this core
            seen = slots.word(slot);
        }
        return hashOf(seen) == hash ? seen : 0;
    }

    private int freeSlot(Slots<O> own, int hash) {
        int home = Hashes.index(hash, slotCount);
        for (int step = 0; step < window; step++) {
            int slot = wrap(home + step);
            if (modesOf(own.word(slot)) == 0) {
                return slot;
            }
        }
        return NO_SLOT;
    }

    private int wrap(int slot) {
        return slot < slotCount ? slot : slot - slotCount;
    }

    private int counterOf(int hash) {
        return Hashes.index(hash, strongCounts.length());
    }

    private static long word(int hash, int lowHalf) {
        return ((long) hash << 32) | Integer.toUnsignedLong(lowHalf);
    }

    private static int hashOf(long word) {
        return (int) (word >>> 32);
    }

    private static int modesOf(long word) {
        return (int) word & Modes.WEAK;
    }
}
