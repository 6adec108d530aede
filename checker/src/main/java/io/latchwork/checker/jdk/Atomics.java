package io.latchwork.checker.jdk;

import io.latchwork.checker.memory.Mode;
import io.latchwork.checker.program.CheckedField;
import io.latchwork.checker.program.ValueType;
import io.latchwork.checker.schedule.Accesses;
import io.latchwork.checker.schedule.Cell;
import io.latchwork.checker.schedule.Heap;
import io.latchwork.checker.schedule.Request;
import io.latchwork.checker.schedule.Rule;
import io.latchwork.checker.schedule.Strand;
import java.lang.invoke.VarHandle;
import java.lang.invoke.WrongMethodTypeException;
import java.lang.reflect.Array;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Every access mode of {@link VarHandle}, and through the JDK's {@code Unsafe} those of the atomic classes. */
public final class Atomics {
    private enum Action {
        GET("get", 0),
        SET("set", 1),
        COMPARE_AND_SET("compareAndSet", 2),
        WEAK_COMPARE_AND_SET("weakCompareAndSet", 2),
        COMPARE_AND_EXCHANGE("compareAndExchange", 2),
        SWAP("getAndSet", 1),
        ADD("getAndAdd", 1),
        OR("getAndBitwiseOr", 1),
        AND("getAndBitwiseAnd", 1),
        XOR("getAndBitwiseXor", 1);

        final String verb;
        final int operands;

        Action(String verb, int operands) {
            this.verb = verb;
            this.operands = operands;
        }
    }

    private record Operation(Action action, Mode mode) {}

    private static final Map<String, Operation> OPERATIONS = operations();
    private static final Pattern TYPE_IN_NAME =
            Pattern.compile("Reference|Int|Long|Boolean|Byte|Short|Char|Float|Double");

    private Atomics() {}

    public static boolean isAccess(String name) {
        return OPERATIONS.containsKey(name);
    }

    /** What {@link VarHandle} calls this method of {@code Unsafe}. */
    public static String nameOnHandles(String unsafeName) {
        return TYPE_IN_NAME.matcher(unsafeName).replaceFirst("").replaceFirst("^put", "set");
    }

    public static @Nullable Object viaHandle(VarHandle handle, @Nullable Object[] arguments, String name) {
        Strand strand = Strand.current();
        Operation operation = Objects.requireNonNull(OPERATIONS.get(name));
        Object target = strand.execution().handles().target(Objects.requireNonNull(handle));
        if (target == null) {
            throw strand.unsupported("a VarHandle that is not for an array element or a field of a checked class");
        }
        CheckedField field = target instanceof CheckedField checked ? checked : null;
        int coordinates = field == null ? 2 : field.isStatic() ? 0 : 1;
        if (arguments.length != coordinates + operation.action.operands) {
            throw new WrongMethodTypeException(name + " cannot take " + arguments.length + " arguments here");
        }
        if (field != null && field.isFinal() && operation.action != Action.GET) {
            throw new UnsupportedOperationException(name + " on the final field " + field.name());
        }
        Object holder = coordinates == 0 ? null : Objects.requireNonNull(arguments[0]);
        Cell cell = field != null
                ? Heap.field(strand, holder, field)
                : element(strand, Objects.requireNonNull(holder), ValueType.toLong(arguments[1]));
        return perform(strand, cell, operation, arguments);
    }

    /** An offset is a field's id or an element's index; see {@link InternalCalls}. */
    public static @Nullable Object viaUnsafe(@Nullable Object unsafe, @Nullable Object[] arguments, String name) {
        Strand strand = Strand.current();
        Object holder = Objects.requireNonNull(arguments[0]);
        long offset = ValueType.toLong(arguments[1]);
        Cell cell = holder.getClass().isArray()
                ? element(strand, holder, offset)
                : Heap.field(
                        strand, holder, strand.execution().program().fields().get((int) offset));
        return perform(strand, cell, Objects.requireNonNull(OPERATIONS.get(name)), arguments);
    }

    private static Cell element(Strand strand, Object array, long index) {
        int length = Array.getLength(array);
        if (index < 0 || index >= length) {
            throw new ArrayIndexOutOfBoundsException("Index " + index + " out of bounds for length " + length);
        }
        return Heap.element(strand, array, (int) index);
    }

    private static @Nullable Object perform(
            Strand strand, Cell cell, Operation operation, @Nullable Object[] arguments) {
        Action action = operation.action;
        if (action == Action.GET) {
            return Accesses.read(strand, cell, operation.mode);
        }
        ValueType type = cell.type();
        Object operand = type.convert(arguments[arguments.length - 1]);
        if (action == Action.SET) {
            Accesses.write(strand, cell, operation.mode, operand);
            return null;
        }
        if (action.operands == 1) {
            Rule update = seen -> combine(action, type, seen, operand);
            return strand.perform(
                    Request.access(action.verb, cell, operation.mode, update).withOperand(operand));
        }
        Object expected = type.convert(arguments[arguments.length - 2]);
        Rule swap = seen -> type.same(seen, expected) ? operand : Rule.Answer.READ_ONLY;
        Request request = Request.access(action.verb, cell, operation.mode, swap)
                .withOperand(operand)
                .whenReadOnly(operation.mode == Mode.RELEASE ? Mode.OPAQUE : operation.mode);
        if (action == Action.WEAK_COMPARE_AND_SET) {
            request.orBy(
                    Request.Fluke.WEAK_FAILURE,
                    seen -> type.same(seen, expected) ? Rule.Answer.READ_ONLY : Rule.Answer.BLOCKED);
        }
        Object seen = strand.perform(request);
        return action == Action.COMPARE_AND_EXCHANGE ? seen : (Object) type.same(seen, expected);
    }

    private static @Nullable Object combine(
            Action action, ValueType type, @Nullable Object seen, @Nullable Object operand) {
        if (action == Action.SWAP) {
            return operand;
        }
        if (type == ValueType.FLOAT || type == ValueType.DOUBLE) {
            return type.convert(ValueType.toDouble(seen) + ValueType.toDouble(operand));
        }
        long a = ValueType.toLong(seen);
        long b = ValueType.toLong(operand);
        return type.convert(
                switch (action) {
                    case OR -> a | b;
                    case AND -> a & b;
                    case XOR -> a ^ b;
                    default -> a + b;
                });
    }

    private static Map<String, Operation> operations() {
        Map<String, Operation> operations = new HashMap<>();
        for (Action action : Action.values()) {
            boolean updates = action != Action.GET && action != Action.SET;
            operations.put(action.verb, new Operation(action, updates ? Mode.VOLATILE : Mode.PLAIN));
            operations.put(action.verb + "Plain", new Operation(action, Mode.OPAQUE)); // atomic all the same
            operations.put(action.verb + "Opaque", new Operation(action, Mode.OPAQUE));
            operations.put(action.verb + "Acquire", new Operation(action, Mode.ACQUIRE));
            operations.put(action.verb + "Release", new Operation(action, Mode.RELEASE));
            operations.put(action.verb + "Volatile", new Operation(action, Mode.VOLATILE));
        }
        return operations;
    }
}
