package io.latchwork.lwlock;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.NullMarked;

/** {@link LWLockSpec} with its waiters: who is woken, and when. */
@NullMarked
public final class WaitQueueSpec {
    /** What a waiter waits for. */
    public enum Mode {
        SHARED,
        EXCLUSIVE,
        UNTIL_FREE
    }

    /** One call that had to wait. */
    public record Waiter(int id, Mode mode) {}

    private final boolean fairToWriters;
    private final LWLockSpec lock = new LWLockSpec();
    private final List<Waiter> queue = new ArrayList<>();
    private final List<Waiter> woken = new ArrayList<>();
    private final List<Waiter> wakeUps = new ArrayList<>();
    private final List<Waiter> virtual = new ArrayList<>();

    public WaitQueueSpec(boolean fairToWriters) {
        this.fairToWriters = fairToWriters;
    }

    /** Returns whom freeing the lock wakes: every until-free waiter, then a leading writer or the leading readers. */
    public static List<Waiter> releaseUntilExclusive(List<Waiter> queue) {
        List<Waiter> others = queue.stream()
                .filter(waiter -> waiter.mode() != Mode.UNTIL_FREE)
                .toList();
        boolean writerLeads = !others.isEmpty() && others.get(0).mode() == Mode.EXCLUSIVE;
        return Stream.concat(
                        inMode(queue, Mode.UNTIL_FREE).stream(),
                        writerLeads ? others.stream().limit(1) : leadingReaders(others).stream())
                .toList();
    }

    /** Nothing is put off for a virtual thread, which may not run when it is woken. */
    void markVirtual(Waiter waiter) {
        virtual.add(waiter);
    }

    public boolean tryLock(Mode mode) {
        return !(mode == Mode.SHARED && (holdsBackReaders(queue) || holdsBackReaders(woken))) && take(mode);
    }

    /** Returns whether a new call gets the lock. If not, it joins the end of the queue. */
    public boolean arrive(Waiter waiter) {
        boolean granted = tryLock(waiter.mode());
        if (!granted) {
            queue.add(waiter);
        }
        return granted;
    }

    /** Returns whether a woken reader or writer gets the lock. If not, it keeps its turn. */
    public boolean retry(Waiter waiter) {
        woken.remove(waiter);
        boolean granted = take(waiter.mode());
        if (!granted) {
            queue.add(0, waiter);
        } else if (!virtual.contains(waiter)) {
            wakeWhoeverIsDue();
        }
        return granted;
    }

    public void giveUp(Waiter waiter) {
        queue.remove(waiter);
        woken.remove(waiter);
        wakeWhoeverIsDue();
    }

    public void unlockShared() {
        lock.unlockShared();
        if (lock.isFree()) {
            wakeWhoeverIsDue();
        }
    }

    public void unlockExclusive() {
        lock.unlockExclusive();
        wakeWhoeverIsDue();
    }

    public void downgrade() {
        lock.downgrade();
        if (!fairToWriters) {
            wake(inMode(queue, Mode.SHARED));
        }
        wakeWhoeverIsDue();
    }

    public boolean isQueued(Waiter waiter) {
        return queue.contains(waiter);
    }

    public String holders() {
        return lock.holders();
    }

    /** Returns those woken since the last call, in order. */
    public List<Waiter> takeWakeUps() {
        List<Waiter> taken = List.copyOf(wakeUps);
        wakeUps.clear();
        return taken;
    }

    private boolean take(Mode mode) {
        return mode == Mode.SHARED ? lock.tryLockShared() : lock.tryLockExclusive();
    }

    private void wakeWhoeverIsDue() {
        if (lock.isFree()) {
            wake(inMode(queue, Mode.UNTIL_FREE));
        }
        if (lock.isExclusive() || aPlatformThreadHasYetToTry()) {
            return;
        }
        List<Waiter> next = lock.isFree() ? releaseUntilExclusive(queue) : leadingReaders(queue);
        wake(holdsBackReaders(woken) ? inMode(next, Mode.EXCLUSIVE) : next);
        if (lock.isFree() && !aPlatformThreadHasYetToTry()) {
            wake(queue.stream()
                    .filter(waiter -> !virtual.contains(waiter) && (!fairToWriters || waiter.mode() == Mode.EXCLUSIVE))
                    .limit(1)
                    .toList());
        }
    }

    private boolean aPlatformThreadHasYetToTry() {
        return !virtual.containsAll(woken);
    }

    private boolean holdsBackReaders(List<Waiter> waiters) {
        return fairToWriters && !inMode(waiters, Mode.EXCLUSIVE).isEmpty();
    }

    private void wake(List<Waiter> waiters) {
        queue.removeAll(waiters);
        wakeUps.addAll(waiters);
        waiters.stream().filter(waiter -> waiter.mode() != Mode.UNTIL_FREE).forEach(woken::add);
    }

    private static List<Waiter> leadingReaders(List<Waiter> waiters) {
        return inMode(
                waiters.stream()
                        .takeWhile(waiter -> waiter.mode() != Mode.EXCLUSIVE)
                        .toList(),
                Mode.SHARED);
    }

    private static List<Waiter> inMode(List<Waiter> waiters, Mode mode) {
        return waiters.stream().filter(waiter -> waiter.mode() == mode).toList();
    }
}
