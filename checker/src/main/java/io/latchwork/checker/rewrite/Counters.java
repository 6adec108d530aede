package io.latchwork.checker.rewrite;

import java.util.BitSet;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.IincInsnNode;
import org.objectweb.asm.tree.IntInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.VarInsnNode;

/**
 * Finds the locals that only count one way and are only compared with constants, as in {@code if (++spins > 100) park()}.
 * Beyond those constants all their values are alike, short of overflow, so such a loop can be seen to repeat.
 */
final class Counters {
    /** Values outside these bounds are no different from the nearer bound. */
    record Range(int floor, int ceiling) {}

    private Counters() {}

    /** Null unless the int in this slot, as it is at the loop's head, is such a counter. */
    static @Nullable Range range(ControlFlow flow, int head, int slot) {
        int smallest = 0;
        int largest = 0;
        boolean rises = false;
        boolean falls = false;
        boolean capped = false;
        BitSet reached = new BitSet();
        BitSet toVisit = new BitSet();
        for (int index = head; index >= 0; index = toVisit.nextSetBit(0)) {
            reached.set(index);
            toVisit.or(flow.handlers(index));
            AbstractInsnNode instruction = flow.instructions.get(index);
            boolean overwrites = false;
            if (instruction instanceof IincInsnNode increment && increment.var == slot) {
                rises |= increment.incr > 0;
                falls |= increment.incr < 0;
            }
            if (instruction instanceof VarInsnNode local && local.var == slot) {
                overwrites = local.getOpcode() >= Opcodes.ISTORE;
                Integer bound = overwrites ? (Integer) 0 : comparedWith(local);
                if (bound == null || bound == Integer.MAX_VALUE || bound == Integer.MIN_VALUE) {
                    return null;
                }
                capped |= !overwrites && isCapped(local);
                smallest = Math.min(smallest, bound);
                largest = Math.max(largest, bound);
            }
            if (!overwrites) {
                toVisit.or(flow.successors(index));
            }
            toVisit.andNot(reached);
        }
        return rises == falls || (falls && capped)
                ? null
                : new Range(falls ? smallest - 1 : Integer.MIN_VALUE, rises ? largest + 1 : Integer.MAX_VALUE);
    }

    /** The constant that the loaded value is at once compared with, or capped at. */
    private static @Nullable Integer comparedWith(VarInsnNode load) {
        AbstractInsnNode next = after(load);
        if (next.getOpcode() >= Opcodes.IFEQ && next.getOpcode() <= Opcodes.IFLE) {
            return 0;
        }
        AbstractInsnNode use = next.getNext();
        boolean compares = use != null && use.getOpcode() >= Opcodes.IF_ICMPEQ && use.getOpcode() <= Opcodes.IF_ICMPLE;
        return compares || isCapped(load) ? constantOf(next) : null;
    }

    private static boolean isCapped(VarInsnNode load) {
        return after(load).getNext() instanceof MethodInsnNode call
                && call.owner.equals("java/lang/Math")
                && call.name.equals("min");
    }

    /** Skips the increment of {@code spins++}. */
    private static AbstractInsnNode after(VarInsnNode load) {
        return load.getNext() instanceof IincInsnNode increment ? increment.getNext() : load.getNext();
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
