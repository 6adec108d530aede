package io.latchwork.checker.jdk;

import io.latchwork.checker.memory.Mode;
import io.latchwork.checker.program.CheckedField;
import io.latchwork.checker.program.HandleTable;
import io.latchwork.checker.program.ValueType;
import io.latchwork.checker.runtime.Accesses;
import io.latchwork.checker.runtime.Cell;
import io.latchwork.checker.runtime.Heap;
import io.latchwork.checker.runtime.Strand;
import io.latchwork.checker.step.Operation;
import io.latchwork.checker.step.Rule;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Array;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Every access mode of {@link VarHandle}, and through the JDK's {@code Unsafe} those of the atomic classes. */
public final class Atomics {
    /** An access mode, such as {@code getAndAddRelease}. */
    private record Access(Operation operation, Mode mode) {
        int operands() {
            return operation == Operation.READ ? 0 : operation.rule == Rule.SWAP_IF_EXPECTED ? 2 : 1;
        }
    }

    private static final Map<String, Access> ACCESSES = accesses();

    private Atomics() {}

    public static boolean isAccess(String name) {
        return ACCESSES.containsKey(name);
    }

    /** The arguments have passed {@link HandleCalls#convertArguments}. */
    public static @Nullable Object viaHandle(VarHandle handle, @Nullable Object[] arguments, String name) {
        Strand strand = Strand.current();
        Access access = Objects.requireNonNull(ACCESSES.get(name));
        Object target = strand.handles().target(Objects.requireNonNull(handle));
        if (target == null) {
            throw strand.unsupported("a VarHandle that is not for an array element or a field of a checked class");
        }
        if (target instanceof HandleTable.ByteView view) {
            return ByteAccesses.throughView(view, handle.varType(), arguments, name);
        }
        CheckedField field = target instanceof CheckedField checked ? checked : null;
        Object holder = field != null && field.isStatic() ? null : Objects.requireNonNull(arguments[0]);
        Cell cell = field != null
                ? Heap.field(strand, holder, field)
                : element(strand, Objects.requireNonNull(holder), ValueType.toLong(arguments[1]));
        if (cell.width() > 1) {
            throw strand.unsupported("atomic accesses of different sizes to the same bytes");
        }
        return perform(strand, cell, access, arguments);
    }

    /** The last of the arguments are the operands. */
    static @Nullable Object on(Cell cell, @Nullable Object[] arguments, String name) {
        return perform(Strand.current(), cell, Objects.requireNonNull(ACCESSES.get(name)), arguments);
    }

    static int operands(String name) {
        return Objects.requireNonNull(ACCESSES.get(name)).operands();
    }

    private static Cell element(Strand strand, Object array, long index) {
        int length = Array.getLength(array);
        if (index < 0 || index >= length) {
            throw new ArrayIndexOutOfBoundsException("Index " + index + " out of bounds for length " + length);
        }
        return Heap.element(strand, array, (int) index);
    }

    private static @Nullable Object perform(Strand strand, Cell cell, Access access, @Nullable Object[] arguments) {
        Operation operation = access.operation;
        if (operation == Operation.READ) {
            return Accesses.read(strand, cell, access.mode);
        }
        Object operand = cell.type().convert(arguments[arguments.length - 1]);
        if (operation == Operation.WRITE) {
            Accesses.write(strand, cell, access.mode, operand);
            return null;
        }
        long expected =
                access.operands() == 2 ? strand.bits(cell, cell.type().convert(arguments[arguments.length - 2])) : 0;
        long seen = strand.perform(operation, cell, access.mode, expected, strand.bits(cell, operand));
        return operation.tellsOnlySuccess() ? (Object) (seen == expected) : cell.decode(seen);
    }

    private static Map<String, Access> accesses() {
        Map<String, Access> accesses = new HashMap<>();
        for (Operation operation : EnumSet.range(Operation.READ, Operation.GET_AND_XOR)) {
            String name = operation == Operation.READ ? "get" : operation == Operation.WRITE ? "set" : operation.verb;
            boolean updates = name.equals(operation.verb);
            accesses.put(name, new Access(operation, updates ? Mode.VOLATILE : Mode.PLAIN));
            accesses.put(name + "Plain", new Access(operation, Mode.OPAQUE)); // atomic all the same
            accesses.put(name + "Opaque", new Access(operation, Mode.OPAQUE));
            accesses.put(name + "Acquire", new Access(operation, Mode.ACQUIRE));
            accesses.put(name + "Release", new Access(operation, Mode.RELEASE));
            accesses.put(name + "Volatile", new Access(operation, Mode.VOLATILE));
        }
        return accesses;
    }
}
