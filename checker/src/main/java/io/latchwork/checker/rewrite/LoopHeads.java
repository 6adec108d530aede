package io.latchwork.checker.rewrite;

import java.util.OptionalInt;
import io.latchwork.checker.schedule.Hooks;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InsnList;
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
        Liveness liveness = new Liveness(flow, idle);
        Code entry = new Code();
        Map<AbstractInsnNode, Code> hooks = new LinkedHashMap<>();
        heads.stream().filter(flow::isReachable).forEach(head -> {
            Frame<BasicValue> frame = flow.frame(head);
            boolean comparable = frame.getStackSize() == 0 && !idle.loopsAt(head);
            AbstractInsnNode label = instructions.get(head);
            hooks.put(
                    label.getNext() instanceof LineNumberNode line ? line : label,
                    comparable ? compareTurns(flow, head, liveness.changingAndLiveAt(head), entry) : countTurns());
        });
        hooks.forEach((place, code) -> instructions.insert(place, code.list));
        instructions.insert(entry.list);
    }

    private Code compareTurns(ControlFlow flow, int head, BitSet locals, Code entry) {
 Frame<BasicValue> frame = flow.frame(head);
        int mark = method.maxLocals++;
        entry.op(Opcodes.ACONST_NULL).store(Code.OBJECT, mark);
        int[] slots = locals.stream()
                .filter(slot -> frame.getLocal(slot).getType() != null)
                .toArray();
        List<Type> types = new ArrayList<>();
        for (int slot : slots) {
            types.add(frame.getLocal(slot).getType());
        }
        Code code = new Code().load(Code.OBJECT, mark).array(types.toArray(Type[]::new), slots);
        for (int i = 0; i < slots.length; i++) {
            OptionalInt ceiling = types.get(i).equals(Type.INT_TYPE) ? Counters.ceiling(flow, head, slots[i]) : OptionalInt.empty();
            if (ceiling.isPresent()) {
                code.constant(i).constant(ceiling.getAsInt()).call(Hooks.class, "capCounter");
            }
        }
        return code.call(Hooks.class, "loopHead").store(Code.OBJECT, mark);
    }

    private static Code countTurns() {
        return new Code().call(Hooks.class, "loopTurn");
    }
}
