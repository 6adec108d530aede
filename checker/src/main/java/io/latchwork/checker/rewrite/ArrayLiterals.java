package io.latchwork.checker.rewrite;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;

/** A table of constants gets one hook, after its last store. One for each would make many an initializer too large to load. */
final class ArrayLiterals {
    private static final int LEAST_STORES = 16;

    private ArrayLiterals() {}

    /** The stores of constants that directly follow the making of an array, if there are many. */
    static List<AbstractInsnNode> storesAfter(AbstractInsnNode making) {
        List<AbstractInsnNode> stores = new ArrayList<>();
        for (AbstractInsnNode store = nextStore(making); store != null; store = nextStore(store)) {
            stores.add(store);
        }
        return stores.size() < LEAST_STORES ? List.of() : stores;
    }

    private static @Nullable AbstractInsnNode nextStore(AbstractInsnNode previous) {
        AbstractInsnNode copy = next(previous);
        AbstractInsnNode index = copy.getOpcode() == Opcodes.DUP ? next(copy) : null;
        AbstractInsnNode value = isConstant(index) ? next(Objects.requireNonNull(index)) : null;
        AbstractInsnNode store = isConstant(value) ? next(Objects.requireNonNull(value)) : null;
        return store != null && store.getOpcode() >= Opcodes.IASTORE && store.getOpcode() <= Opcodes.SASTORE
                ? store
                : null;
    }

    private static boolean isConstant(@Nullable AbstractInsnNode instruction) {
        return instruction != null
                && instruction.getOpcode() >= Opcodes.ACONST_NULL
                && instruction.getOpcode() <= Opcodes.LDC;
    }

    private static AbstractInsnNode next(AbstractInsnNode instruction) {
        AbstractInsnNode next = instruction.getNext();
        return next.getOpcode() < 0 ? next(next) : next;
    }
}
