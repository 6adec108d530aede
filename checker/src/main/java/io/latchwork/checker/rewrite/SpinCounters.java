package io.latchwork.checker.rewrite;

import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.IincInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.VarInsnNode;
import org.objectweb.asm.tree.analysis.Analyzer;
import org.objectweb.asm.tree.analysis.AnalyzerException;
import org.objectweb.asm.tree.analysis.SourceInterpreter;
import org.objectweb.asm.tree.analysis.SourceValue;

/**
 * Finds the counter of a bounded spin, as in {@code if (spins < limit) spins++; else park();}: a local that decides
 * nothing but one conditional jump, its <em>gate</em>, or a chain of them in a row. Which turns can then be folded is
 * seen at run time.
 */
final class SpinCounters {
    /** A jump on a counter, with a code for each way. The code is negative if that way only idles back to the head. */
    record Gate(JumpInsnNode jump, int codeIfTaken, int codeIfNotTaken) {}

    /** The locals of a loop that only feed its gates. Both are empty if it is no bounded spin. */
    record Spin(BitSet counters, List<Gate> gates) {}

    private final ControlFlow flow;
    private final IdleCode idle;
    private final Liveness liveness;

    /** For each instruction, those that take the value which it leaves on the stack. */
    private final Map<AbstractInsnNode, Set<AbstractInsnNode>> consumers = new HashMap<>();

    /** The instructions that take two values or more that are not constants. */
    private final Set<AbstractInsnNode> mixers = new HashSet<>();

    SpinCounters(String owner, MethodNode method, ControlFlow flow, IdleCode idle, Liveness liveness) {
        this.flow = flow;
        this.idle = idle;
        this.liveness = liveness;
        try {
            new Analyzer<>(new ConsumerFinder()).analyze(owner, method);
        } catch (AnalyzerException e) {
            throw new IllegalArgumentException("the code of " + method.name + " is not valid", e);
        }
    }

    Spin of(int head) {
        BitSet live = liveness.changingAndLiveAt(head);
        for (int slot : live.stream().toArray()) {
            BitSet loads = loadsOf(slot, head);
            TreeMap<Integer, Integer> gates = new TreeMap<>(); // from the load to the jump
            if (counts(slot, loads)
                    && loads.stream().allMatch(load -> onlyFeedsJumps(load, flow.instructions.get(load), slot, gates))
                    && isOneChain(gates)) {
                BitSet counters = (BitSet) live.clone();
                counters.andNot(new Liveness(flow, idle, loads).changingAndLiveAt(head));
                if (counters.get(slot)) {
                    return new Spin(
                            counters,
                            gates.values().stream()
                                    .distinct()
                                    .map(jump -> gate(jump, head))
                                    .toList());
                }
            }
        }
        return new Spin(new BitSet(), List.of());
    }

    /** Whether the local is ever counted up or down. */
    private boolean counts(int slot, BitSet loads) {
        BitSet stores = new BitSet();
        loads.stream().forEach(load -> noteStores(flow.instructions.get(load), stores));
        return !stores.isEmpty()
                || Arrays.stream(flow.instructions.toArray())
                        .anyMatch(instruction -> instruction instanceof IincInsnNode step && step.var == slot);
    }

    /** The loads that can see the value which the local has at the head, or one counted on from it. */
    private BitSet loadsOf(int slot, int head) {
        BitSet loads = new BitSet();
        BitSet countingStores = new BitSet();
        BitSet reached = new BitSet();
        BitSet toVisit = new BitSet();
        for (int index = head; index >= 0; index = toVisit.nextSetBit(0)) {
            reached.set(index);
            toVisit.or(flow.handlers(index));
            boolean overwrites = false;
            if (flow.instructions.get(index) instanceof VarInsnNode local && local.var == slot) {
                overwrites = local.getOpcode() >= Opcodes.ISTORE && !countingStores.get(index);
                if (local.getOpcode() < Opcodes.ISTORE) {
                    loads.set(index);
                    noteStores(local, countingStores);
                }
            }
            if (!overwrites) {
                toVisit.or(flow.successors(index));
            }
            toVisit.andNot(reached);
        }
        return loads;
    }

    private void noteStores(AbstractInsnNode producer, BitSet stores) {
        for (AbstractInsnNode consumer : consumers.getOrDefault(producer, Set.of())) {
            if (consumer instanceof VarInsnNode) {
                stores.set(flow.instructions.indexOf(consumer));
            } else if (flow.instructions.indexOf(consumer) > flow.instructions.indexOf(producer)) {
                noteStores(consumer, stores);
            }
        }
    }

    /** Whether the value goes only through idle code, into jumps or back into its own local. Notes the jumps. */
    private boolean onlyFeedsJumps(int load, AbstractInsnNode producer, int slot, Map<Integer, Integer> gates) {
        int opcode = flow.instructions.get(load).getOpcode();
        if (opcode != Opcodes.ILOAD && opcode != Opcodes.LLOAD) {
            return false;
        }
        for (AbstractInsnNode consumer : consumers.getOrDefault(producer, Set.of())) {
            int index = flow.instructions.indexOf(consumer);
            if (mixers.contains(consumer) && !isOrderedComparison(consumer)) {
                return false; // which way the gate goes could then change back and forth with what a turn reads
            }
            if (consumer instanceof VarInsnNode store) {
                if (store.var != slot) {
                    return false;
                }
            } else if (consumer instanceof JumpInsnNode) {
                if (!liveness.isInIdleStretch(load, slot) && gates.put(load, index) != null) {
                    return false;
                }
            } else if (!idle.isIdle(index)
                    || index <= flow.instructions.indexOf(producer)
                    || !onlyFeedsJumps(load, consumer, slot, gates)) {
                return false;
            }
        }
        return true;
    }

    private static boolean isOrderedComparison(AbstractInsnNode instruction) {
        int opcode = instruction.getOpcode();
        if (opcode == Opcodes.LCMP) {
            int jump = instruction.getNext().getOpcode();
            return jump >= Opcodes.IFLT && jump <= Opcodes.IFLE;
        }
        return opcode >= Opcodes.IF_ICMPLT && opcode <= Opcodes.IF_ICMPLE;
    }

    private boolean isConstant(AbstractInsnNode producer) {
        return producer.getOpcode() <= Opcodes.LDC
                || (producer.getOpcode() == Opcodes.GETSTATIC && idle.isIdle(flow.instructions.indexOf(producer)));
    }

    /** Whether each gate but the first is come to only straight from another, as in {@code else if}. */
    private boolean isOneChain(NavigableMap<Integer, Integer> gates) {
        return !gates.isEmpty()
                && gates.tailMap(gates.firstKey(), false).keySet().stream()
                        .allMatch(load -> IntStream.range(0, flow.size())
                                .filter(from -> flow.instructions.get(from).getOpcode() >= 0)
                                .filter(from ->
                                        flow.successors(from).stream().anyMatch(to -> idle.nextInstruction(to) == load))
                                .allMatch(gates::containsValue));
    }

    private Gate gate(int index, int head) {
        JumpInsnNode jump = (JumpInsnNode) flow.instructions.get(index);
        int taken = 2 * index + 1;
        int notTaken = 2 * index + 2;
        return new Gate(
                jump,
                idlesBackTo(head, flow.instructions.indexOf(jump.label)) ? -taken : taken,
                idlesBackTo(head, index + 1) ? -notTaken : notTaken);
    }

    private boolean idlesBackTo(int head, int from) {
        BitSet reached = new BitSet();
        BitSet toVisit = new BitSet();
        reached.set(head);
        toVisit.set(from, from != head);
        for (int index = toVisit.nextSetBit(0); index >= 0; index = toVisit.nextSetBit(0)) {
            if (!idle.isIdle(index)) {
                return false;
            }
            reached.set(index);
            toVisit.or(flow.successors(index));
            toVisit.andNot(reached);
        }
        return true;
    }

    private final class ConsumerFinder extends SourceInterpreter {
        ConsumerFinder() {
            super(Opcodes.ASM9);
        }

        @Override
        public SourceValue copyOperation(AbstractInsnNode instruction, SourceValue value) {
            if (instruction.getOpcode() > Opcodes.ALOAD) {
                note(instruction, List.of(value));
            }
            return super.copyOperation(instruction, value);
        }

        @Override
        public SourceValue unaryOperation(AbstractInsnNode instruction, SourceValue value) {
            if (instruction.getOpcode() != Opcodes.IINC) {
                note(instruction, List.of(value));
            }
            return super.unaryOperation(instruction, value);
        }

        @Override
        public SourceValue binaryOperation(AbstractInsnNode instruction, SourceValue first, SourceValue second) {
            note(instruction, List.of(first, second));
            return super.binaryOperation(instruction, first, second);
        }

        @Override
        public SourceValue ternaryOperation(
                AbstractInsnNode instruction, SourceValue first, SourceValue second, SourceValue third) {
            note(instruction, List.of(first, second, third));
            return super.ternaryOperation(instruction, first, second, third);
        }

        @Override
        public SourceValue naryOperation(AbstractInsnNode instruction, List<? extends SourceValue> values) {
            note(instruction, values);
            return super.naryOperation(instruction, values);
        }

        private void note(AbstractInsnNode consumer, List<? extends SourceValue> values) {
            if (values.stream()
                            .filter(value -> !value.insns.stream().allMatch(SpinCounters.this::isConstant))
                            .count()
                    > 1) {
                mixers.add(consumer);
            }
            values.stream()
                    .flatMap(value -> value.insns.stream())
                    .forEach(producer -> consumers
                            .computeIfAbsent(producer, first -> new LinkedHashSet<>())
                            .add(consumer));
        }
    }
}
