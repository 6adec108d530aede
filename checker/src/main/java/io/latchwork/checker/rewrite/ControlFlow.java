package io.latchwork.checker.rewrite;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LookupSwitchInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TableSwitchInsnNode;
import org.objectweb.asm.tree.analysis.Analyzer;
import org.objectweb.asm.tree.analysis.AnalyzerException;
import org.objectweb.asm.tree.analysis.BasicInterpreter;
import org.objectweb.asm.tree.analysis.BasicValue;
import org.objectweb.asm.tree.analysis.Frame;

/** A method's instructions by index, with the frame before each and the ones that can follow it. */
final class ControlFlow {
    final InsnList instructions;
    private final List<BitSet> successors = new ArrayList<>();
    private final List<BitSet> handlers = new ArrayList<>();
    private final Frame<BasicValue>[] frames;

    ControlFlow(String owner, MethodNode method) {
        instructions = method.instructions;
        for (int i = 0; i < instructions.size(); i++) {
            successors.add(new BitSet());
            handlers.add(new BitSet());
        }
        Analyzer<BasicValue> analyzer = new Analyzer<>(new BasicInterpreter()) {
            @Override
            protected void newControlFlowEdge(int from, int to) {
                successors.get(from).set(to);
            }

            @Override
            protected boolean newControlFlowExceptionEdge(int from, int to) {
                handlers.get(from).set(to);
                return true;
            }
        };
        try {
            frames = analyzer.analyze(owner, method);
        } catch (AnalyzerException e) {
            throw new IllegalArgumentException("the code of " + method.name + " is not valid", e);
        }
    }

    static int[] jumpTargets(InsnList instructions, int index) {
        AbstractInsnNode instruction = instructions.get(index);
        List<LabelNode> labels = new ArrayList<>();
        if (instruction instanceof JumpInsnNode jump) {
            labels.add(jump.label);
        } else if (instruction instanceof TableSwitchInsnNode table) {
            labels.add(table.dflt);
            labels.addAll(table.labels);
        } else if (instruction instanceof LookupSwitchInsnNode lookup) {
            labels.add(lookup.dflt);
            labels.addAll(lookup.labels);
        } else {
            return new int[0];
        }
        return labels.stream().mapToInt(instructions::indexOf).toArray();
    }

    int size() {
        return frames.length;
    }

    boolean isReachable(int index) {
        return frames[index] != null;
    }

    Frame<BasicValue> frame(int index) {
        return frames[index];
    }

    BitSet successors(int index) {
        return successors.get(index);
    }

    BitSet handlers(int index) {
        return handlers.get(index);
    }
}
