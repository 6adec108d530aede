package io.latchwork.checker.step;

import io.latchwork.checker.memory.ExecutionGraph.Shape;
import io.latchwork.checker.memory.Mode;
import io.latchwork.checker.program.ValueType;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One thing that a thread does, and what it was seen to do next after each reply that it got. A thread's next step
 * depends only on the replies so far, so its steps form a tree, and a known branch needs no Java to be run again.
 */
public final class Step {
    private static final int MAX_SIBLINGS = 12;
    private static final long FLUKE_REPLY = 0x9D1C_5B7E_43A8_F261L;
    private static final long TIMEOUT_REPLY = 0xC4A2_97F1_5E08_6B3DL;
    private static final long INTERRUPT_REPLY = 0xB36F_08D2_E597_1AC4L;

    public final Operation operation;
    public final Mode mode;
    public final long expected;
    public final long operand;
    private final @Nullable Variable variable;

    /** For an access that an interrupt can end, the thread's flag. Otherwise see {@link Operation}. */
    public final @Nullable Object detail;

    private long replyBefore;
    private @Nullable Step firstChild;
    private @Nullable Step sibling;
    private @Nullable Map<Long, Step> moreChildren;

    public Step(
            Operation operation,
            Mode mode,
            @Nullable Variable variable,
            long expected,
            long operand,
            @Nullable Object detail) {
        this.operation = operation;
        this.mode = mode;
        this.variable = variable;
        this.expected = expected;
        this.operand = operand;
        this.detail = detail;
    }

    /** The root of a thread's tree. */
    public static Step beginning() {
        return new Step(Operation.BEGIN, Mode.OPAQUE, null, 0, 0, null);
    }

    /** A step that nothing follows. */
    public static Step last(Operation operation, Object detail) {
        return new Step(operation, Mode.PLAIN, null, 0, 0, detail);
    }

    /** The step that follows this reply, if it is known. */
    public @Nullable Step after(long reply) {
        for (Step child = firstChild; child != null; child = child.sibling) {
            if (child.replyBefore == reply) {
                return child;
            }
        }
        return moreChildren == null ? null : moreChildren.get(reply);
    }

    void addChild(long reply, Step child) {
        int siblings = 0;
        for (Step other = firstChild; other != null; other = other.sibling) {
            siblings++;
        }
        if (siblings < MAX_SIBLINGS) {
            child.replyBefore = reply;
            child.sibling = firstChild;
            firstChild = child;
        } else {
            moreChildren = moreChildren == null ? new HashMap<>() : moreChildren;
            moreChildren.put(reply, child);
        }
    }

    public boolean hasVariable() {
        return variable != null;
    }

    public Variable variable() {
        return Objects.requireNonNull(variable);
    }

    public boolean isAccess() {
        return operation.kind == Operation.Kind.ACCESS;
    }

    public boolean isStore() {
        return operation == Operation.WRITE;
    }

    public @Nullable Variable interruptFlag() {
        return detail instanceof Variable flag ? flag : null;
    }

    /** The variable that the access uses if it ends in this way. */
    public Variable variable(Way way) {
        return Objects.requireNonNull(way == Way.INTERRUPT ? interruptFlag() : variable);
    }

    /** What kind of event the access is if it ends in this way on seeing the value, or null if it cannot. */
    public @Nullable Shape shape(Way way, long seen) {
        if (way == Way.INTERRUPT) {
            return seen != 0 ? Shape.READ : null;
        }
        if (way == Way.TIMEOUT) {
            return Shape.READ;
        }
        return (way == Way.NORMAL ? operation.rule : operation.flukeRule).on(seen, expected, operand);
    }

    public Mode mode(Way way, Shape shape) {
        if (way == Way.INTERRUPT) {
            return Mode.SYNC_ACQUIRE;
        }
        if (shape != Shape.READ) {
            return mode;
        }
        if (way == Way.TIMEOUT || operation == Operation.PARK || operation == Operation.TIMED_PARK) {
            return Mode.SYNC_ONLY; // without a permit it learns nothing
        }
        return mode == Mode.RELEASE ? Mode.OPAQUE : mode;
    }

    /** What the thread learns from the access. */
    public long reply(Way way, long seen) {
        if (way != Way.NORMAL) {
            return way == Way.FLUKE ? FLUKE_REPLY : way == Way.TIMEOUT ? TIMEOUT_REPLY : INTERRUPT_REPLY;
        }
        if (isStore()) {
            return 0;
        }
        return operation.tellsOnlySuccess() && seen != expected ? ~expected : seen;
    }

    /** Whether a new write to the variable could give it a new option. */
    public boolean reads(Variable other) {
        return isAccess() && !isStore() && (variable == other || detail == other);
    }

    /** Whether it waits if nothing more is written, however many stale values or flukes it could use. */
    public boolean isBlocked() {
        Variable flag = interruptFlag();
        return isAccess() && shape(Way.NORMAL, variable().latest()) == null && (flag == null || flag.latest() == 0);
    }

    /** Whether it could write to its variable on seeing this value. */
    public boolean writesOn(long seen) {
        return isStore() || shape(Way.NORMAL, seen) == Shape.UPDATE || shape(Way.FLUKE, seen) == Shape.UPDATE;
    }

    /** Equal for the same step in any run, on any JVM, wherever its line has moved. */
    public int signature() {
        int hash = operation.verb.hashCode() * 31 + mode.label().hashCode();
        if (variable == null) {
            return hash * 31 + (operation == Operation.CHOOSE ? (int) operand : 0);
        }
        hash = hash * 31 + variable.name.hashCode();
        return hash * 31 + (variable.type == ValueType.REFERENCE ? 0 : Long.hashCode(operand));
    }

    /** Such as {@code is at lock monitor}. */
    public String describe() {
        if (operation.kind == Operation.Kind.LAST) {
            return operation.verb;
        }
        return "is at " + operation.verb + (variable == null ? "" : " " + variable.name);
    }
}
