package io.latchwork.checker.step;

import io.latchwork.checker.memory.ExecutionGraph.Shape;
import io.latchwork.checker.program.ValueType;
import org.jspecify.annotations.Nullable;

/** What an access does on seeing a value, given the value that it expects and its operand. */
public enum Rule {
    READ,
    /** Writes the operand without reading. */
    STORE,
    SWAP,
    ADD,
    OR,
    AND,
    XOR,
    SWAP_IF_EXPECTED,
    /** Waits for the expected value, and replaces it. */
    AWAIT_AND_SWAP,
    /** Waits for any but the expected value, and replaces it. */
    AWAIT_OTHER_AND_SWAP,
    AWAIT_EXPECTED,
    AWAIT_OTHER,
    /** Waits until the value is at least the operand, and subtracts that. */
    TAKE,
    TAKE_IF_THERE,
    /** Replaces the expected value, waits while it sees the operand, and only reads anything else. */
    CLAIM_OR_AWAIT,
    /** Leaves a hash of the value and the operand. */
    MIX;

    /** What kind of event it is on seeing this value, or null if it waits. */
    public @Nullable Shape on(long seen, long expected, long operand) {
        return switch (this) {
            case READ -> Shape.READ;
            case STORE -> Shape.WRITE;
            case SWAP, ADD, OR, AND, XOR, MIX -> Shape.UPDATE;
            case SWAP_IF_EXPECTED -> seen == expected ? Shape.UPDATE : Shape.READ;
            case AWAIT_AND_SWAP -> seen == expected ? Shape.UPDATE : null;
            case AWAIT_OTHER_AND_SWAP -> seen != expected ? Shape.UPDATE : null;
            case AWAIT_EXPECTED -> seen == expected ? Shape.READ : null;
            case AWAIT_OTHER -> seen != expected ? Shape.READ : null;
            case TAKE -> seen >= operand ? Shape.UPDATE : null;
            case TAKE_IF_THERE -> seen >= operand ? Shape.UPDATE : Shape.READ;
            case CLAIM_OR_AWAIT -> seen == expected ? Shape.UPDATE : seen == operand ? null : Shape.READ;
        };
    }

    /** The value that it leaves when it writes. */
    public long result(ValueType type, long seen, long operand) {
        return switch (this) {
            case ADD -> Bits.add(type, seen, operand);
            case OR -> seen | operand;
            case AND -> seen & operand;
            case XOR -> seen ^ operand;
            case MIX -> Bits.mix(seen, operand);
            case TAKE, TAKE_IF_THERE -> seen - operand;
            default -> operand;
        };
    }
}
