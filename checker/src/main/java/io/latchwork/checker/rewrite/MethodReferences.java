package io.latchwork.checker.rewrite;

import java.util.ArrayList;
import java.util.List;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** Turns a reference to a JDK method, such as {@code System::nanoTime}, into a lambda whose call can be rewritten. */
final class MethodReferences {
    static final String LAMBDA_FACTORY = "java/lang/invoke/LambdaMetafactory";

    static final String BRIDGE_PREFIX = "latchwork$reference$";

    private final ClassFiles files;
    private final ClassNode type;
    private final List<MethodNode> bridges = new ArrayList<>();

    MethodReferences(ClassFiles files, ClassNode type) {
        this.files = files;
        this.type = type;
    }

    void bridge() {
        for (MethodNode method : type.methods) {
            int line = 0;
            for (AbstractInsnNode instruction : method.instructions) {
                if (instruction instanceof LineNumberNode number) {
                    line = number.line;
                } else if (instruction instanceof InvokeDynamicInsnNode site
                        && site.bsm.getOwner().equals(LAMBDA_FACTORY)
                        && site.bsmArgs[1] instanceof Handle target
                        && isInJdk(target)) {
                    site.bsmArgs[1] = bridgeTo(target, Type.getArgumentTypes(site.desc), line);
                }
            }
        }
        type.methods.addAll(bridges);
    }

    private boolean isInJdk(Handle target) {
        String declarer = files.declarerOfMethod(target.getOwner(), target.getName(), target.getDesc());
        return target.getTag() != Opcodes.H_INVOKESPECIAL
                && (declarer == null || files.treatment(declarer) != ClassFiles.Treatment.USER);
    }

    private Handle bridgeTo(Handle target, Type[] captured, int line) {
        int opcode = switch (target.getTag()) {
            case Opcodes.H_NEWINVOKESPECIAL -> Opcodes.INVOKESPECIAL;
            case Opcodes.H_INVOKESTATIC -> Opcodes.INVOKESTATIC;
            case Opcodes.H_INVOKEINTERFACE -> Opcodes.INVOKEINTERFACE;
            default -> Opcodes.INVOKEVIRTUAL;
        };
        MethodNode bridge = Code.forwarding(
                BRIDGE_PREFIX + bridges.size(),
                new MethodInsnNode(opcode, target.getOwner(), target.getName(), target.getDesc(), target.isInterface()),
                captured.length > 0 ? captured[0] : Type.getObjectType(target.getOwner()));
        LabelNode start = new LabelNode();
        bridge.instructions.insert(new Code().add(start).add(new LineNumberNode(line, start)).list);
        bridges.add(bridge);
        return new Handle(Opcodes.H_INVOKESTATIC, type.name, bridge.name, bridge.desc, files.isInterface(type.name));
    }
}
