package io.latchwork.checker.rewrite;

import io.latchwork.checker.program.CheckedField;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.IincInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.VarInsnNode;

/**
 * Finds the stretches of a method that only compute on locals and pass the time, such as
 * {@code if (++spins > 64) Thread.yield(); else Thread.onSpinWait();}. A local that is used only there does not
 * matter, so a back-off counter does not make every turn of a spin loop look new.
 */
final class IdleCode {
    /** Instructions {@code from} up to {@code to} assign these locals at most, and always lead to {@code exit}. */
    record Stretch(int from, int to, int exit, BitSet assigned) {}

    private static final int MAX_STRETCH = 120;
    private static final int MAX_CALL_DEPTH = 2;
    private static final Set<String> IDLE_CALLS =
            Set.of("java/lang/Thread.yield", "java/lang/Thread.onSpinWait", "java/lang/Math.min", "java/lang/Math.max");

    private final CheckedClassLoader loader;
    private final ControlFlow flow;
    private final List<Stretch> stretches = new ArrayList<>();
    private final BitSet loopHeads = new BitSet();

    IdleCode(CheckedClassLoader loader, ControlFlow flow) {
        this.loader = loader;
        this.flow = flow;
        BitSet idle = new BitSet();
        for (int i = 0; i < flow.size(); i++) {
            idle.set(i, flow.isReachable(i) && isIdle(flow.instructions.get(i), 0));
        }
        for (int from = idle.nextSetBit(0); from >= 0; from = idle.nextSetBit(from + 1)) {
            if (flow.frame(from).getStackSize() == 0
                    && flow.instructions.get(from).getOpcode() >= 0) {
                addStretchesFrom(from, Math.min(idle.nextClearBit(from), from + MAX_STRETCH));
            }
        }
    }

    List<Stretch> stretches() {
        return stretches;
    }

    /** Whether the loop with this head lies wholly in a stretch, so that its own counter may seem not to matter. */
    boolean loopsAt(int head) {
        return loopHeads.get(nextInstruction(head));
    }

    private void addStretchesFrom(int from, int limit) {
        BitSet assigned = new BitSet();
        BitSet exits = new BitSet();
        BitSet innerHeads = new BitSet();
        for (int last = from; last < limit; last++) {
            AbstractInsnNode instruction = flow.instructions.get(last);
            if (instruction.getOpcode() < 0) {
                continue;
            }
            if (instruction instanceof IincInsnNode increment) {
                assigned.set(increment.var);
            } else if (instruction instanceof VarInsnNode local && local.getOpcode() >= Opcodes.ISTORE) {
                assigned.set(local.var);
            }
            for (int successor :
                    flow.successors(last).stream().map(this::nextInstruction).toArray()) {
                (successor >= from && successor <= last ? innerHeads : exits).set(successor);
            }
            exits.clear(from, last + 1);
            int[] ways = exits.stream().map(this::throughJumps).distinct().toArray();
            boolean leaves = ways.length == 1 && (ways[0] < from || ways[0] > last);
            if (leaves && flow.frame(ways[0]).getStackSize() == 0) {
                stretches.add(new Stretch(from, last + 1, ways[0], (BitSet) assigned.clone()));
                loopHeads.or(innerHeads);
            }
        }
    }

    /** Whether the instruction only computes on locals or passes the time. */
    boolean isIdle(int index) {
        return isIdle(flow.instructions.get(index), 0);
    }

    int nextInstruction(int index) {
        int next = index;
        while (flow.instructions.get(next).getOpcode() < 0) {
            next++;
        }
        return next;
    }

    private int throughJumps(int index) {
        AbstractInsnNode instruction = flow.instructions.get(index);
        return instruction.getOpcode() == Opcodes.GOTO
                ? nextInstruction(flow.instructions.indexOf(((JumpInsnNode) instruction).label))
                : index;
    }

    private boolean isIdle(AbstractInsnNode instruction, int depth) {
        int opcode = instruction.getOpcode();
        if (instruction instanceof FieldInsnNode access && opcode == Opcodes.GETSTATIC) {
            CheckedField field = loader.field(access.owner, access.name);
            return field != null && field.isFinal() && !Code.isReference(Type.getType(access.desc));
        }
        if (instruction instanceof MethodInsnNode call && opcode == Opcodes.INVOKESTATIC) {
            return IDLE_CALLS.contains(call.owner + "." + call.name) || (depth < MAX_CALL_DEPTH && isIdle(call, depth));
        }
        if (opcode == Opcodes.IDIV || opcode == Opcodes.LDIV || opcode == Opcodes.IREM || opcode == Opcodes.LREM) {
            int divisor = instruction.getPrevious().getOpcode(); // anything but a constant could be zero, and throw
            return divisor > Opcodes.ICONST_0 && divisor <= Opcodes.LDC && divisor != Opcodes.LCONST_0;
        }
        return opcode <= Opcodes.DLOAD
                || (opcode >= Opcodes.ISTORE && opcode <= Opcodes.DSTORE)
                || (opcode >= Opcodes.POP && opcode <= Opcodes.IF_ICMPLE)
                || opcode == Opcodes.GOTO
                || (depth > 0 && opcode >= Opcodes.IRETURN && opcode <= Opcodes.RETURN);
    }

    private boolean isIdle(MethodInsnNode call, int depth) {
        boolean candidate = loader.files.treatment(call.owner) == ClassFiles.Treatment.USER
                && Arrays.stream(Type.getArgumentTypes(call.desc)).noneMatch(Code::isReference);
        byte[] bytes = candidate ? loader.files.bytes(call.owner) : null;
        return bytes != null
                && ClassFiles.parse(bytes, 0).methods.stream()
                        .filter(callee -> callee.name.equals(call.name) && callee.desc.equals(call.desc))
                        .filter(callee -> (callee.access & (Opcodes.ACC_SYNCHRONIZED | Opcodes.ACC_NATIVE)) == 0)
                        .anyMatch(callee -> Arrays.stream(callee.instructions.toArray())
                                .allMatch(instruction -> isIdle(instruction, depth + 1)));
    }
}
