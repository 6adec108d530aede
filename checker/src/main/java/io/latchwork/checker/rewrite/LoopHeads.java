package io.latchwork.checker.rewrite;

import io.latchwork.checker.runtime.Hooks;
import io.latchwork.checker.step.Bits;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.analysis.BasicValue;
import org.objectweb.asm.tree.analysis.Frame;

/** Makes each loop show the locals that matter at the start of every turn, so that a fruitless turn can be seen. */
final class LoopHeads {
    private final CheckedClassLoader loader;
    private final ClassNode type;
    private final MethodNode method;

    LoopHeads(CheckedClassLoader loader, ClassNode type, MethodNode method) {
        this.loader = loader;
        this.type = type;
        this.method = method;
    }

    void mark() {
        InsnList instructions = method.instructions;
        BitSet heads = new BitSet();
        for (int i = 0; i < instructions.size(); i++) {
            for (int target : ControlFlow.jumpTargets(instructions, i)) {
                if (target <= i) {
                    heads.set(target);
                }
            }
        }
        if (heads.isEmpty()) {
            return;
        }
        ControlFlow flow = new ControlFlow(type.name, method);
        IdleCode idle = new IdleCode(loader, flow);
        Liveness liveness = new Liveness(flow, idle, new BitSet());
        SpinCounters spins = new SpinCounters(type.name, method, flow, idle, liveness);
        Code entry = new Code();
        List<Runnable> insertions = new ArrayList<>(); // made last, since they change the indexes
        heads.stream().filter(flow::isReachable).forEach(head -> {
            AbstractInsnNode label = instructions.get(head);
            AbstractInsnNode place = label.getNext() instanceof LineNumberNode line ? line : label;
            if (flow.frame(head).getStackSize() != 0 || idle.loopsAt(head)) {
                insertions.add(() -> instructions.insert(place, countTurns().list));
                return;
            }
            int mark = method.maxLocals++;
            entry.op(Opcodes.ACONST_NULL).store(Code.OBJECT, mark);
            SpinCounters.Spin spin = spins.of(head);
            Code code = compareTurns(flow, head, liveness.changingAndLiveAt(head), spin.counters(), mark);
            insertions.add(() -> instructions.insert(place, code.list));
            spin.gates().forEach(gate -> insertions.add(() -> watch(gate, mark)));
        });
        insertions.forEach(Runnable::run);
        instructions.insert(entry.list);
    }

    private Code compareTurns(ControlFlow flow, int head, BitSet locals, BitSet counters, int mark) {
        Frame<BasicValue> frame = flow.frame(head);
        int[] slots = IntStream.concat(locals.stream().filter(slot -> !counters.get(slot)), counters.stream())
                .filter(slot -> frame.getLocal(slot).getType() != null)
                .toArray();
        Type[] types = Arrays.stream(slots)
                .mapToObj(slot -> frame.getLocal(slot).getType())
                .toArray(Type[]::new);
        Code code = new Code().load(Code.OBJECT, mark).array(types, slots);
        for (int i = 0; i < slots.length; i++) {
            Counters.Range range = types[i].equals(Type.INT_TYPE) ? Counters.range(flow, head, slots[i]) : null;
            if (range != null) {
                code.constant(i)
                        .constant(range.floor())
                        .constant(range.ceiling())
                        .call(Hooks.class, "capCounter");
            }
        }
        return code.constant((int) Arrays.stream(slots).filter(counters::get).count())
                .constant(Bits.hash(type.name + "." + method.name + method.desc + head))
                .call(Hooks.class, "loopHead")
                .store(Code.OBJECT, mark);
    }

    /** Reports which way the jump goes. The jump itself now leads to a report, which goes on to its old target. */
    private void watch(SpinCounters.Gate gate, int mark) {
        JumpInsnNode jump = gate.jump();
        LabelNode taken = new LabelNode();
        LabelNode goOn = new LabelNode();
        Code code = new Code();
        code.load(Code.OBJECT, mark).constant(gate.codeIfNotTaken()).call(Hooks.class, "gate");
        code.add(new JumpInsnNode(Opcodes.GOTO, goOn)).add(taken);
        code.load(Code.OBJECT, mark).constant(gate.codeIfTaken()).call(Hooks.class, "gate");
        code.add(new JumpInsnNode(Opcodes.GOTO, jump.label)).add(goOn);
        jump.label = taken;
        method.instructions.insert(jump, code.list);
    }

    private static Code countTurns() {
        return new Code().call(Hooks.class, "loopTurn");
    }
}
