package io.latchwork.lwlock;

import io.latchwork.conformance.Access;
import io.latchwork.conformance.Mapping;
import io.latchwork.conformance.Observation;
import java.util.Set;
import java.util.function.Consumer;

/** Reads LWLock's accesses as steps. Every update of the state word is one, and must leave the same word. */
public final class LWLockSteps {
    public static final String STATE = "LWLock.state";
    public static final String SIGNAL = "Waiter.signalled";
    public static final long EXCLUSIVE = 1L << 20;
    public static final long QUEUE_LOCKED = 1L << 21;

    public static final Mapping MAPPING = new Mapping(
            "lwlock",
            "LWLock",
            0,
            Set.of(STATE, SIGNAL),
            "call leave finish",
            arguments -> (arguments.get(1).equals("BARGING") ? "not fair and " : "fair and ")
                    + Mapping.virtualThreadsOf(arguments.get(0)),
            () -> LWLockSteps::read);

    private static final long COUNT = EXCLUSIVE - 1;

    private LWLockSteps() {}

    private static void read(Access access, Consumer<Observation> out) {
        if (access.thread() == 0) {
            return;
        }
        long value = access.after();
        if (access.field().equals(STATE)) {
            if (access.writes()) {
                out.accept(access.is(stepsThatUpdate(access))
                        .leaving("count t: sharing[t]", value & COUNT)
                        .leaving("exclusive", value >> 20 & 1)
                        .leaving("queueLocked", value >> 21 & 1)
                        .leaving("hasWaiters", value >> 22 & 1)
                        .leaving("hasWatchers", value >> 23 & 1)
                        .leaving("count t: woken[t]", value >> 24 & COUNT)
                        .leaving("count t: writer[t]", value >>> 44));
            }
        } else if (value != 0) {
            out.accept(access.writes() ? access.is("signal").with(access.maker()) : access.is("wake"));
        } else if (access.writes()) {
            out.accept(access.isNoStep().leaving("at == trying and not signalled", true));
        }
    }

    private static String stepsThatUpdate(Access access) {
        return access.sets(QUEUE_LOCKED)
                ? "announce passOn giveUp releaseAndWake downgradeAndWake"
                : access.clears(QUEUE_LOCKED) ? "join pick" : "take handBack release downgrade";
    }
}
