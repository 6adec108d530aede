package io.latchwork.checker.rewrite;

import java.util.BitSet;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.IincInsnNode;
import org.objectweb.asm.tree.VarInsnNode;

/** Which locals can still affect what a method does. Incrementing one, or using it in {@link IdleCode}, does not. */
final class Liveness {
    private final ControlFlow flow;
    private final IdleCode idle;
    private final BitSet ignoredLoads;
    private final BitSet[] liveBefore;
    private final BitSet assigned = new BitSet();

    /** The loads with these indexes do not count as uses either. */
    Liveness(ControlFlow flow, IdleCode idle, BitSet ignoredLoads) {
        this.ignoredLoads = ignoredLoads;
        this.flow = flow;
        this.idle = idle;
        this.liveBefore = new BitSet[flow.size()];
        for (int i = 0; i < liveBefore.length; i++) {
            liveBefore[i] = new BitSet();
        }
        boolean changed = true;
        while (changed) {
            changed = false;
            for (int i = liveBefore.length - 1; i >= 0; i--) {
                BitSet live = transfer(i);
                changed |= !live.equals(liveBefore[i]);
                liveBefore[i] = live;
            }
        }
    }

    /** Leaves out parameters that are never assigned, since they are the same on every turn. */
    BitSet changingAndLiveAt(int index) {
        BitSet locals = (BitSet) liveBefore[index].clone();
        locals.and(assigned);
        return locals;
    }

    private BitSet transfer(int index) {
        BitSet live = new BitSet();
        addLiveAt(flow.successors(index), live);
        AbstractInsnNode instruction = flow.instructions.get(index);
        if (instruction instanceof IincInsnNode increment) {
            assigned.set(increment.var);
        } else if (instruction instanceof VarInsnNode local) {
            if (local.getOpcode() >= Opcodes.ISTORE) {
                assigned.set(local.var);
                live.clear(local.var);
            } else if (!ignoredLoads.get(index) && matters(index)) {
                live.set(local.var);
            }
        }
        addLiveAt(flow.handlers(index), live);
        return live;
    }

    private void addLiveAt(BitSet indexes, BitSet live) {
        for (int index = indexes.nextSetBit(0); index >= 0; index = indexes.nextSetBit(index + 1)) {
            live.or(liveBefore[index]);
        }
    }

    /** Whether the load is in a stretch that changes nothing that matters, but for the local in this slot. */
    boolean isInIdleStretch(int load, int slot) {
        return idle.stretches().stream()
                .filter(stretch -> stretch.from() <= load && load < stretch.to())
                .anyMatch(stretch -> stretch.assigned().stream()
                        .noneMatch(local -> local != slot && liveBefore[stretch.exit()].get(local)));
    }

    private boolean matters(int load) {
        for (IdleCode.Stretch stretch : idle.stretches()) {
            if (stretch.from() <= load
                    && load < stretch.to()
                    && !stretch.assigned().intersects(liveBefore[stretch.exit()])) {
                return false;
            }
        }
        return true;
    }
}
