package io.latchwork.checker.step;

import org.jspecify.annotations.Nullable;

/** Everything that a thread can do. */
public enum Operation {
    READ("read", Rule.READ),
    WRITE("write", Rule.STORE),
    COMPARE_AND_SET("compareAndSet", Rule.SWAP_IF_EXPECTED),
    WEAK_COMPARE_AND_SET("weakCompareAndSet", Rule.SWAP_IF_EXPECTED, Fluke.WEAK_FAILURE, Rule.AWAIT_EXPECTED),
    COMPARE_AND_EXCHANGE("compareAndExchange", Rule.SWAP_IF_EXPECTED),
    GET_AND_SET("getAndSet", Rule.SWAP),
    GET_AND_ADD("getAndAdd", Rule.ADD),
    GET_AND_OR("getAndBitwiseOr", Rule.OR),
    GET_AND_AND("getAndBitwiseAnd", Rule.AND),
    GET_AND_XOR("getAndBitwiseXor", Rule.XOR),

    LOCK("lock", Rule.AWAIT_AND_SWAP),
    TRY_LOCK("try to lock", Rule.SWAP_IF_EXPECTED, Timing.PROBES),
    UNLOCK("unlock", Rule.SWAP, Timing.SEEN_ONLY_BY_PROBES),
    /** Asks whether a lock is held, or a thread has ended. */
    PROBE("read", Rule.READ, Timing.PROBES),
    ACQUIRE("acquire", Rule.TAKE),
    TRY_ACQUIRE("try to acquire", Rule.TAKE_IF_THERE, Timing.PROBES),
    RELEASE("release", Rule.ADD),
    DRAIN("drain", Rule.SWAP),
    COUNT_DOWN("countDown", Rule.TAKE_IF_THERE),
    AWAIT("await", Rule.AWAIT_EXPECTED),
    TRY_AWAIT("try to await", Rule.READ, Timing.PROBES),

    /** Takes the number of a new thread. */
    NUMBER("number", Rule.ADD),
    START("start", Rule.SWAP_IF_EXPECTED),
    END("end", Rule.SWAP, Timing.SEEN_ONLY_BY_PROBES),
    JOIN("join", Rule.AWAIT_EXPECTED, Timing.SEEN_ONLY_BY_PROBES),
    TRY_JOIN("try to join", Rule.READ, Timing.PROBES),
    INTERRUPT("interrupt", Rule.SWAP),
    CLEAR("clear", Rule.SWAP_IF_EXPECTED),
    SLEEP("sleep", Rule.AWAIT_EXPECTED),
    UNPARK("unpark", Rule.SWAP),
    PARK("park", Rule.AWAIT_AND_SWAP, Fluke.WAKE_UP, Rule.AWAIT_OTHER),
    TIMED_PARK("park", Rule.SWAP_IF_EXPECTED, Fluke.WAKE_UP, Rule.AWAIT_OTHER),
    WAIT("wait", Rule.AWAIT_EXPECTED, Fluke.WAKE_UP, Rule.AWAIT_OTHER_AND_SWAP),
    TIMED_WAIT("wait", Rule.SWAP_IF_EXPECTED, Fluke.WAKE_UP, Rule.AWAIT_AND_SWAP),
    NOTIFY("notify", Rule.SWAP_IF_EXPECTED),
    LEAVE("leave", Rule.SWAP_IF_EXPECTED),
    /** Takes on a job that is done once, such as a class initializer, or waits until another thread has done it. */
    CLAIM("await", Rule.CLAIM_OR_AWAIT),
    SETTLE("finish", Rule.SWAP),
    /** Changes a file, the names on the disk or the output. {@code detail} may say how. */
    CHANGE_DISK("change", Rule.MIX),
    /** Takes a file's position, which {@link #UNLOCK} puts back. */
    HOLD("hold", Rule.AWAIT_OTHER_AND_SWAP),

    BEGIN("begin", Kind.REQUEST),
    FENCE("fence", Kind.REQUEST),
    /** Picks a number below the operand. */
    CHOOSE("choose", Kind.REQUEST),
    /** Picks one of as many cases as the operand says, without telling the thread which. */
    PICK_CASE("choose", Kind.REQUEST),
    /** Marks a point of the thread, and asks what it does next in the picked case. {@code detail} is a {@link Cue}. */
    CUE("invoke", Kind.REQUEST),
    /** The operand is how long the reading itself takes. */
    READ_CLOCK("read the clock", Kind.REQUEST),
    /** Reads the clock where an interval begins, so that a jump would change nothing. */
    START_STOPWATCH("read the clock", Kind.REQUEST),
    /**
     * A turn of a loop has left the thread's locals as they were. The operand is the number of the turn's first access,
     * and {@code expected} that of the first object made in it.
     */
    TURN("spin", Kind.REQUEST),
    /** Such a turn that did nothing but one read, just before this step. */
    IDLE_TURN("spin", Kind.REQUEST),

    PLAIN_READ("read", Kind.INSTANT),
    PLAIN_WRITE("write", Kind.INSTANT),
    /** A constructor that has set final fields ends. The operand is its object. */
    FREEZE("freeze", Kind.INSTANT),
    /** Marks the point at which a call returns. {@code detail} is its result. */
    RETURN("return", Kind.INSTANT),
    /** The thread relies on a class whose initializer read the variable, and which any thread might have run. */
    INITIALIZER_READ("read", Kind.INSTANT),
    /** {@code detail} is a {@link Spawn}. The operand is the new thread's lineage, and {@code expected} is 1 for a daemon. */
    SPAWN("spawn", Kind.INSTANT),
    /** A timed wait has run out, after as many nanoseconds as the operand says. */
    EXPIRE("the timed wait expires", Kind.INSTANT),
    PASS_TIME("time passes", Kind.INSTANT),
    /** The request that follows has a late timeout, of as many nanoseconds as the operand says. */
    ARM("arm", Kind.INSTANT),
    /** The JVM may have left the thread a park permit that nobody asked for. */
    GAIN_WAKE_UP("gain a wake-up", Kind.INSTANT),
    /** The last turn of a bounded spin, from the access that the operand numbers, stands for all its later turns. */
    FOLD("fold", Kind.INSTANT),

    /** The thread is over. For the scenario's own thread, {@code detail} is the outcome. */
    FINISH("ends", Kind.LAST),
    /** An exception has ended the thread; {@code detail} describes it. */
    THROW("throws", Kind.LAST),
    /** The checker cannot follow the code any further; {@code detail} says why. */
    GIVE_UP("gives up", Kind.LAST),
    /** The thread has shown the {@link Fact} in {@code detail}. */
    LEARN("learns", Kind.LAST),
    /** The thread has not taken the step that it took after the same replies before; {@code detail} says how. */
    DEPART("departs", Kind.LAST);

    /** When a step is taken. */
    public enum Kind {
        /** When the search picks one of its options. It is an atomic access, and waits while there is no option. */
        ACCESS,
        /** When the search picks one of its options. It has no variable. */
        REQUEST,
        /** At once, since no other thread can tell when. */
        INSTANT,
        /** Never: nothing follows it. */
        LAST
    }

    /** Who can tell when an access is made, beyond what its conflicts with other accesses show. */
    public enum Timing {
        ORDINARY,
        /** Such as an unlock or a thread's end: a thread that waits for it cannot tell how long it waited. */
        SEEN_ONLY_BY_PROBES,
        /** Such as {@code tryLock} or {@code isAlive}. */
        PROBES
    }

    public final String verb;
    public final Kind kind;
    public final Rule rule;
    public final Timing timing;

    /** The fluke, if any, by which it can follow {@link #flukeRule} instead of its own. */
    public final @Nullable Fluke fluke;

    public final Rule flukeRule;

    Operation(String verb, Kind kind) {
        this(verb, kind, Rule.READ, Timing.ORDINARY, null, Rule.READ);
    }

    Operation(String verb, Rule rule) {
        this(verb, rule, Timing.ORDINARY);
    }

    Operation(String verb, Rule rule, Timing timing) {
        this(verb, Kind.ACCESS, rule, timing, null, rule);
    }

    Operation(String verb, Rule rule, Fluke fluke, Rule flukeRule) {
        this(verb, Kind.ACCESS, rule, Timing.ORDINARY, fluke, flukeRule);
    }

    Operation(String verb, Kind kind, Rule rule, Timing timing, @Nullable Fluke fluke, Rule flukeRule) {
        this.verb = verb;
        this.kind = kind;
        this.rule = rule;
        this.timing = timing;
        this.fluke = fluke;
        this.flukeRule = flukeRule;
    }

    /** Whether its thread learns only if the value was the expected one. */
    public boolean tellsOnlySuccess() {
        return this == COMPARE_AND_SET || this == WEAK_COMPARE_AND_SET || this == TRY_LOCK;
    }
}
