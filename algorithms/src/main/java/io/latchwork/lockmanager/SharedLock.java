package io.latchwork.lockmanager;

import io.latchwork.LockMode;
import io.latchwork.internal.Modes;
import io.latchwork.internal.Waiter;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One key's holders and queue, with PostgreSQL's rules for who is granted what. Its partition guards it. */
final class SharedLock extends Chains.Member<SharedLock> {
    /** The answer of {@link #placeFor} for a request that need not wait. */
    static final int GRANT_NOW = -1;

    private final int[] holdersOfMode = new int[Modes.COUNT];
    private int held;
    private int heldBySeveral;
    private @Nullable Hold oldest;
    private @Nullable Hold newest;
    private @Nullable Hold firstHolder;
    // Most locks never have a waiter.
    private @Nullable List<Request> queue;
    private int awaited;
    // How many requests at the front have been summarized, and for each mode a byte of the modes that they lead to.
    private int summarized;
    private long modesReached;

    /** The count of waits at which a {@link CycleProbe} last found that no cycle can be reached from this queue. */
    volatile long clearAt;

    /** Returns the first of its holds, or null if it is unused. */
    @Nullable
    Hold oldest() {
        return oldest;
    }

    /** Returns the start of the holds that have a mode, which may be few among thousands that only wait. */
    @Nullable
    Hold firstHolder() {
        return firstHolder;
    }

    Object key() {
        return Objects.requireNonNull(oldest).key();
    }

    List<Request> queue() {
        return queue == null ? List.of() : queue;
    }

    void attach(Hold hold) {
        hold.older = newest;
        if (newest == null) {
            oldest = hold;
        } else {
            newest.newer = hold;
        }
        newest = hold;
    }

    void detach(Hold hold) {
        if (hold.older == null) {
            oldest = hold.newer;
        } else {
            hold.older.newer = hold.newer;
        }
        if (hold.newer == null) {
            newest = hold.older;
        } else {
            hold.newer.older = hold.older;
        }
        hold.older = null;
        hold.newer = null;
    }

    /** Adds modes that the hold lacks. */
    void grant(Hold hold, int modes) {
        if (hold.modes == 0 && modes != 0) {
            addHolder(hold);
        }
        hold.modes |= modes;
        count(modes, 1);
    }

    /** Takes away one or more modes that the hold has. */
    void revoke(Hold hold, int modes) {
        hold.modes &= ~modes;
        if (hold.modes == 0) {
            removeHolder(hold);
        }
        count(modes, -1);
    }

    /**
     * Returns {@link #GRANT_NOW}, or the request's place in the queue. That is the end, unless its backend already
     * blocks a waiter, behind which it could never be served.
     */
    int placeFor(Hold hold, LockMode mode) {
        int inTheWay = heldByOthers(hold);
        if (!Modes.conflict(mode, inTheWay | awaited)) {
            return GRANT_NOW;
        }
        List<Request> waiters = queue();
        for (int place = 0; hold.modes != 0 && place < waiters.size(); place++) {
            LockMode theirs = waiters.get(place).mode;
            if (Modes.conflict(theirs, hold.modes)) {
                return Modes.conflict(mode, inTheWay) ? place : GRANT_NOW;
            }
            inTheWay |= Modes.of(theirs);
        }
        return waiters.size();
    }

    /** Returns the cycle that a request would close with the waiter that it goes in front of, or an empty list. */
    List<Edge> deadlockAt(int place, Hold hold, LockMode mode) {
        Request passed = place < queue().size() ? queue().get(place) : null;
        if (passed == null || !Modes.conflict(mode, passed.heldWhenQueued)) {
            return List.of();
        }
        return List.of(new Edge(hold, mode, passed.hold, true), new Edge(passed.hold, passed.mode, hold, true));
    }

    void enqueue(int place, Request request) {
        if (queue == null) {
            queue = new ArrayList<>();
        }
        queue.add(place, request);
        if (place < summarized) {
            summarized = 0;
        }
        awaited |= Modes.of(request.mode);
        request.hold.waiting = true;
        request.locker.waiting = request;
    }

    /** The caller must run {@link #grantWaiters} next. */
    void dequeue(Request request) {
        Objects.requireNonNull(queue).remove(request);
        stopWaiting(request);
    }

    /** The caller must run {@link #grantWaiters} next. */
    void reorder(List<Request> order) {
        queue = order;
    }

    /**
     * Grants each waiter that conflicts with no holder and with no earlier request that still waits. Returns the ring
     * {@code toWake} with those added.
     */
    @Nullable
    Request grantWaiters(@Nullable Request toWake) {
        List<Request> waiters = queue;
        if (waiters == null) {
            return toWake;
        }
        awaited = 0;
        summarized = 0;
        int kept = 0;
        for (int place = 0; place < waiters.size(); place++) {
            Request request = waiters.get(place);
            if (Modes.conflict(request.mode, awaited | heldByOthers(request.hold))) {
                awaited |= Modes.of(request.mode);
                waiters.set(kept++, request);
            } else {
                grant(request.hold, Modes.of(request.mode));
                request.granted = true;
                stopWaiting(request);
                toWake = Waiter.addLast(toWake, request);
            }
        }
        while (waiters.size() > kept) {
            waiters.remove(waiters.size() - 1);
        }
        if (kept == 0) {
            queue = null;
        }
        return toWake;
    }

    /** Returns whether these held modes keep any request in the queue waiting. */
    boolean isAwaited(int modes) {
        return (Modes.conflictingWith(awaited) & modes) != 0;
    }

    /** Brings each request's place and modes ahead up to date. While the queue only grows, it visits each once. */
    void summarize() {
        if (summarized == 0) {
            modesReached = 0;
        }
        for (List<Request> waiters = queue(); summarized < waiters.size(); summarized++) {
            Request request = waiters.get(summarized);
            int mode = Modes.of(request.mode);
            int ahead = 0;
            for (int left = Modes.conflictingWith(mode); left != 0; left &= left - 1) {
                ahead |= (int) (modesReached >>> (Byte.SIZE * Integer.numberOfTrailingZeros(left))) & 0xFF;
            }
            request.place = summarized;
            request.modesAhead = ahead;
            modesReached |= (long) (ahead | mode) << (Byte.SIZE * Modes.index(request.mode));
        }
    }

    /** Returns whether one summarized request waits for another through this queue alone. */
    boolean isQueuedBehind(Request later, Request earlier) {
        int heldBack = Modes.of(earlier.mode);
        for (int place = earlier.place + 1; place <= later.place; place++) {
            if (Modes.conflict(later.mode, heldBack)) {
                return true;
            }
            LockMode between = queue().get(place).mode;
            heldBack |= Modes.conflict(between, heldBack) ? Modes.of(between) : 0;
        }
        return false;
    }

    /** Returns who is in the way of a request at this place: holders, oldest first, then the queue. */
    List<Edge> edgesFrom(Hold hold, LockMode mode, int place) {
        List<Edge> edges = new ArrayList<>();
        for (Hold other = oldest; other != null; other = other.newer) {
            if (other != hold && Modes.conflict(mode, other.modes)) {
                edges.add(new Edge(hold, mode, other, true));
            }
        }
        for (int ahead = 0; ahead < place; ahead++) {
            Request other = queue().get(ahead);
            if (Modes.conflict(mode, Modes.of(other.mode)) && !Modes.conflict(mode, other.hold.modes)) {
                edges.add(new Edge(hold, mode, other.hold, false));
            }
        }
        return edges;
    }

    private void addHolder(Hold hold) {
        hold.nextHolder = firstHolder;
        if (firstHolder != null) {
            firstHolder.previousHolder = hold;
        }
        firstHolder = hold;
    }

    private void removeHolder(Hold hold) {
        if (hold.previousHolder == null) {
            firstHolder = hold.nextHolder;
        } else {
            hold.previousHolder.nextHolder = hold.nextHolder;
        }
        if (hold.nextHolder != null) {
            hold.nextHolder.previousHolder = hold.previousHolder;
        }
        hold.previousHolder = null;
        hold.nextHolder = null;
    }

    private static void stopWaiting(Request request) {
        request.hold.waiting = false;
        request.locker.waiting = null;
    }

    private int heldByOthers(Hold hold) {
        return (held & ~hold.modes) | heldBySeveral;
    }

    private void count(int modes, int change) {
        for (int left = modes; left != 0; left &= left - 1) {
            int mode = Integer.lowestOneBit(left);
            int index = Integer.numberOfTrailingZeros(mode);
            int holders = holdersOfMode[index] + change;
            holdersOfMode[index] = holders;
            held = holders > 0 ? held | mode : held & ~mode;
            heldBySeveral = holders > 1 ? heldBySeveral | mode : heldBySeveral & ~mode;
        }
    }
}
