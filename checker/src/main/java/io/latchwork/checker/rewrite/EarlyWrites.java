package io.latchwork.checker.rewrite;

import java.util.HashSet;
import java.util.Set;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.analysis.Analyzer;
import org.objectweb.asm.tree.analysis.AnalyzerException;
import org.objectweb.asm.tree.analysis.BasicInterpreter;
import org.objectweb.asm.tree.analysis.BasicValue;
import org.objectweb.asm.tree.analysis.Frame;

/** Finds a constructor's writes to its own object before {@code super()}, when no hook may be given that object. */
final class EarlyWrites {
    private static final BasicValue THIS = new BasicValue(Type.getObjectType("this"));

    private EarlyWrites() {}

    static Set<AbstractInsnNode> of(String owner, MethodNode constructor) {
        Frame<BasicValue>[] frames = analyze(owner, constructor);
        Set<AbstractInsnNode> writes = new HashSet<>();
        for (int i = 0; i < frames.length; i++) {
            AbstractInsnNode instruction = constructor.instructions.get(i);
            if (instruction.getOpcode() == Opcodes.PUTFIELD && isThis(frames[i], 1)) {
                writes.add(instruction);
            } else if (instruction instanceof MethodInsnNode call
                    && call.name.equals("<init>")
                    && isThis(frames[i], Type.getArgumentCount(call.desc))) {
                break;
            }
        }
        return writes;
    }

    private static boolean isThis(Frame<BasicValue> frame, int depth) {
        return frame != null && THIS.equals(frame.getStack(frame.getStackSize() - 1 - depth));
    }

    private static Frame<BasicValue>[] analyze(String owner, MethodNode constructor) {
        BasicInterpreter followsThis = new BasicInterpreter(Opcodes.ASM9) {
            @Override
            public BasicValue newParameterValue(boolean isInstanceMethod, int local, Type type) {
                return local == 0 ? THIS : super.newParameterValue(isInstanceMethod, local, type);
            }
        };
        try {
            return new Analyzer<>(followsThis).analyze(owner, constructor);
        } catch (AnalyzerException e) {
            throw new IllegalArgumentException("a constructor of " + owner + " is not valid", e);
        }
    }
}
