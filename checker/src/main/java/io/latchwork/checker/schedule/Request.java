package io.latchwork.checker.schedule;

import io.latchwork.checker.memory.Mode;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What a thread is about to do. It announces this, and goes on once the scheduler picks one of its options. */
public final class Request {
    /** The sorts of request, by where their options come from. */
    public enum Kind {
        /** One option. The beginning of a thread is an opaque fence. */
        FENCE,
        /** An option for each place in modification order. */
        STORE,
        /** An option for each write that it can read. It waits while there is none. */
        ACCESS,
        /** A stated number of options. */
        CHOICE,
        /** The thread has gone round a loop for nothing, and waits for a reason to go round again. */
        SPIN
    }

    /** The things that may happen to a thread for no reason, a limited number of times. */
    public enum Fluke {
        WAKE_UP,
        WEAK_FAILURE,
        CLOCK_JUMP
    }

    /** Who can tell when the request is met, beyond what the conflicts of its accesses show. */
    public enum Timing {
        ORDINARY,
        /** Such as an unlock or a thread's end: a thread that waits for it cannot tell how long it waited. */
        SEEN_ONLY_BY_PROBES,
        /** Such as {@code tryLock} or {@code isAlive}. */
        PROBES
    }

    final Kind kind;
    final String verb;
    final Mode mode;
    final @Nullable Cell cell;
    Mode readOnlyMode;
    Rule rule = Rule.READ;
    Rule flukeRule = Rule.READ;

    @Nullable
    Fluke fluke;

    @Nullable
    Cell interruptFlag;

    @Nullable
    Object operand;

    @Nullable
    Iteration iteration;

    int choices = 1;
    private Timing timing = Timing.ORDINARY;

    private Request(Kind kind, String verb, Mode mode, @Nullable Cell cell) {
        this.kind = kind;
        this.verb = verb;
        this.mode = mode;
        this.readOnlyMode = mode;
        this.cell = cell;
    }

    public static Request fence(String verb, Mode mode) {
        return new Request(Kind.FENCE, verb, mode, null);
    }

    public static Request store(String verb, Cell cell, Mode mode, @Nullable Object value) {
        return new Request(Kind.STORE, verb, mode, cell).withOperand(value);
    }

    public static Request access(String verb, Cell cell, Mode mode, Rule rule) {
        Request request = new Request(Kind.ACCESS, verb, mode, cell);
        request.rule = rule;
        return request;
    }

    static Request choice(String verb, int choices) {
        Request request = new Request(Kind.CHOICE, verb, Mode.OPAQUE, null);
        request.choices = choices;
        return request.withOperand(choices);
    }

    static Request spin(Iteration iteration) {
        Request request = new Request(Kind.SPIN, "spin", Mode.OPAQUE, null);
        request.iteration = iteration;
        return request;
    }

    /** The value that it writes or adds; a rerun in which this differs has diverged. */
    public Request withOperand(@Nullable Object value) {
        operand = value;
        return this;
    }

    /** The mode that it has when it writes nothing. */
    public Request whenReadOnly(Mode readOnly) {
        readOnlyMode = readOnly;
        return this;
    }

    /** Lets it follow another rule instead, while the thread has such a fluke left. A fluke rescues nobody. */
    public Request orBy(Fluke cause, Rule otherRule) {
        fluke = cause;
        flukeRule = otherRule;
        return this;
    }

    /** Lets it end instead by seeing the flag set. */
    Request orInterruptedBy(Cell flag) {
        interruptFlag = flag;
        return this;
    }

    Request withTiming(Timing how) {
        timing = how;
        return this;
    }

    public Kind kind() {
        return kind;
    }

    public String verb() {
        return verb;
    }

    public Cell cell() {
        return Objects.requireNonNull(cell);
    }

    public Iteration iteration() {
        return Objects.requireNonNull(iteration);
    }

    public Timing timing() {
        return timing;
    }

    public boolean isInterruptible() {
        return interruptFlag != null;
    }

    /** Whether a new write to the cell could give it a new option. */
    public boolean reads(Cell other) {
        return kind == Kind.ACCESS && (cell == other || interruptFlag == other);
    }

    /** Whether it waits if nothing more is written, however many stale values or flukes it could use. */
    public boolean isBlocked() {
        return kind == Kind.ACCESS
                && rule.on(cell().latestValue()) == Rule.Answer.BLOCKED
                && (interruptFlag == null || !Objects.equals(interruptFlag.latestValue(), true));
    }

    /** Whether it could write to its cell on seeing this value. */
    public boolean writesOn(@Nullable Object seen) {
        return !(rule.on(seen) instanceof Rule.Answer) || !(flukeRule.on(seen) instanceof Rule.Answer);
    }

    /** Equal for the same request in any run, on any JVM, wherever its line has moved. */
    public int signature() {
        int hash = (verb.hashCode() * 31 + mode.name().hashCode()) * 31
                + (cell == null ? 0 : cell.name().hashCode());
        return hash * 31 + (Values.isSelfContained(operand) ? operand.hashCode() : 0);
    }
}
