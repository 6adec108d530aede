package io.latchwork.checker.rewrite;

import java.util.BitSet;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.IincInsnNode;
import org.objectweb.asm.tree.IntInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.VarInsnNode;

/**
 * Finds the locals that only count up and are only compared with constants, as in {@code if (++spins > 100) park()}.
 * Above the largest constant all their values are alike, short of overflow, so such a loop can be seen to repeat.
 */
final class Counters {
    private Counters() {}

    /** The value from which on the int in this slot, as it is at the loop's head, makes no more difference. */
    static OptionalInt ceiling(ControlFlow flow, int head, int slot) {
        int largest = 0;
        BitSet reached = new BitSet();
        BitSet toVisit = new BitSet();
        for (int index = head; index >= 0; index = toVisit.nextSetBit(0)) {
            reached.set(index);
            toVisit.or(flow.handlers(index));
            AbstractInsnNode instruction = flow.instructions.get(index);
            boolean overwrites = false;
            if (instruction instanceof IincInsnNode increment && increment.var == slot && increment.incr < 0) {
                return OptionalInt.empty();
            }
            if (instruction instanceof VarInsnNode local && local.var == slot) {
                overwrites = local.getOpcode() >= Opcodes.ISTORE;
                Integer bound = overwrites ? (Integer) 0 : comparedWith(local);
                if (bound == null || bound == Integer.MAX_VALUE) {
                    return OptionalInt.empty();
                }
                largest = Math.max(largest, bound);
            }
            if (!overwrites) {
                toVisit.or(flow.successors(index));
            }
            toVisit.andNot(reached);
        }
        return OptionalInt.of(largest + 1);
    }

    /** The constant that the loaded value is at once compared with, or capped at. */
    private static @Nullable Integer comparedWith(VarInsnNode load) {
        AbstractInsnNode next = load.getNext() instanceof IincInsnNode increment ? increment.getNext() : load.getNext();
        if (next.getOpcode() >= Opcodes.IFEQ && next.getOpcode() <= Opcodes.IFLE) {
            return 0;
        }
        AbstractInsnNode use = next.getNext();
        boolean compares = use != null && use.getOpcode() >= Opcodes.IF_ICMPEQ && use.getOpcode() <= Opcodes.IF_ICMPLE;
        boolean caps = use instanceof MethodInsnNode call && call.owner.equals("java/lang/Math") && call.name.equals("min");
        return compares || caps ? constantOf(next) : null;
    }

    private static @Nullable Integer constantOf(AbstractInsnNode instruction) {
        int opcode = instruction.getOpcode();
        if (opcode >= Opcodes.ICONST_M1 && opcode <= Opcodes.ICONST_5) {
            return opcode - Opcodes.ICONST_0;
        }
        if (instruction instanceof IntInsnNode push && opcode != Opcodes.NEWARRAY) {
            return push.operand;
        }
        return instruction instanceof LdcInsnNode load && load.cst instanceof Integer constant ? constant : null;
    }
}
