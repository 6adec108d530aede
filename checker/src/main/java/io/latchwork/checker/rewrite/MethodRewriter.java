package io.latchwork.checker.rewrite;

import static org.objectweb.asm.Opcodes.ACC_FINAL;
import static org.objectweb.asm.Opcodes.ACC_STATIC;
import static org.objectweb.asm.Opcodes.ACC_SYNCHRONIZED;
import static org.objectweb.asm.Opcodes.DUP;
import static org.objectweb.asm.Opcodes.DUP2;

import io.latchwork.checker.jdk.IterationOrder;
import io.latchwork.checker.jdk.LentArrays;
import io.latchwork.checker.jdk.NewObjects;
import io.latchwork.checker.jdk.RacyAccesses;
import io.latchwork.checker.jdk.RealObjects;
import io.latchwork.checker.jdk.SystemCalls;
import io.latchwork.checker.jdk.UnsafeCalls;
import io.latchwork.checker.jdk.files.Disk;
import io.latchwork.checker.program.CheckedClass;
import io.latchwork.checker.program.CheckedField;
import io.latchwork.checker.runtime.Hooks;
import io.latchwork.checker.runtime.VirtualTime;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TryCatchBlockNode;
import org.objectweb.asm.tree.TypeInsnNode;

/** Puts a call of {@link Hooks} at each instruction of a method that can touch what threads share. */
final class MethodRewriter {
    /** What the instructions from IASTORE to SASTORE store, as it is on the stack. */
    private static final Type[] STORED = {
        Type.INT_TYPE,
        Type.LONG_TYPE,
        Type.FLOAT_TYPE,
        Type.DOUBLE_TYPE,
        Code.OBJECT,
        Type.INT_TYPE,
        Type.INT_TYPE,
        Type.INT_TYPE
    };

    private final CheckedClassLoader loader;
    private final ClassNode type;
    private final MethodNode method;
    private final InsnList instructions;
    private final boolean isConstructor;

    /** For each NEW whose constructor is still to be called, whether a copy of the object stays on the stack. */
    private final Deque<Boolean> underConstruction = new ArrayDeque<>();

    private final Set<AbstractInsnNode> earlyWrites;
    private final Set<AbstractInsnNode> literalStores = new HashSet<>();
    private int scratch;

    MethodRewriter(CheckedClassLoader loader, ClassNode type, MethodNode method) {
        this.loader = loader;
        this.type = type;
        this.method = method;
        this.instructions = method.instructions;
        this.isConstructor = method.name.equals("<init>");
        this.earlyWrites = isConstructor ? EarlyWrites.of(type.name, method) : Set.of();
    }

    void rewrite() {
        AbstractInsnNode[] original = instructions.toArray();
        new LoopHeads(loader, type, method).mark();
        scratch = method.maxLocals;
        CallRewriter calls = new CallRewriter(loader, type.name, method, scratch);
        for (AbstractInsnNode instruction : original) {
            if (instruction instanceof FieldInsnNode access) {
                rewriteField(access);
            } else if (instruction instanceof MethodInsnNode call) {
                noteConstruction(call);
                calls.rewrite(call);
            } else if (instruction instanceof InvokeDynamicInsnNode site) {
                calls.rewrite(site);
            } else if (!literalStores.contains(instruction)) {
                rewriteOther(instruction);
            }
        }
        guardHandlers();
        Code prologue = prologue();
        if ((method.access & ACC_SYNCHRONIZED) != 0) {
            synchronize(prologue, original);
        }
        instructions.insert(prologue.list);
    }

    private void rewriteField(FieldInsnNode access) {
        if (JdkPolicy.isAlwaysFalse(access.owner, access.name)) {
            replace(
                    access,
                    access.getOpcode() == Opcodes.GETSTATIC
                            ? new Code().op(Opcodes.ICONST_0)
                            : new Code().op(Opcodes.POP));
            return;
        }
        CheckedField field = loader.field(access.owner, access.name);
        if (field == null) {
            if (access.owner.equals("java/lang/System") && access.desc.equals("Ljava/io/PrintStream;")) {
                Code console = new Code().call(SystemCalls.class, "console");
                instructions.insert(
                        access,
                        (access.name.equals("out") ? console.call(Disk.class, "standardOutput") : console).list);

            } else if (access.owner.equals("jdk/internal/misc/Unsafe") && access.getOpcode() == Opcodes.GETSTATIC) {
                replace(
                        access,
                        new Code()
                                .constant(access.name)
                                .call(UnsafeCalls.class, "constant")
                                .unbox(Type.getType(access.desc)));
            } else if (access.owner.startsWith("sun/nio/cs/") && access.name.equals("INSTANCE")) {
                access.name = access.owner.substring("sun/nio/cs/".length());
                access.owner = Type.getInternalName(StandardCharsets.class);
                access.desc = Type.getDescriptor(Charset.class);
            }
            return;
        }
        if (earlyWrites.contains(access)) {
            field.setWrittenBeforeSuper();
            return;
        }
        if (rewriteIterationOrder(access) || rewriteIntendedRace(access, field)) {
            return;
        }
        Type value = Type.getType(access.desc);
        Code code = new Code();
        switch (access.getOpcode()) {
            case Opcodes.GETSTATIC ->
                replace(
                        access,
                        code.constant(field.id())
                                .call(Hooks.class, "readStatic")
                                .unbox(value));
            case Opcodes.PUTSTATIC ->
                replace(access, code.box(value).constant(field.id()).call(Hooks.class, "writeStatic"));
            case Opcodes.GETFIELD ->
                before(access, code.op(DUP).constant(field.id()).call(Hooks.class, "readField"));
            default -> {
                code.store(value, scratch).op(DUP).load(value, scratch).box(value);
                code.constant(field.id()).call(Hooks.class, "writeField");
                before(access, code.load(value, scratch));
            }
        }
    }

    private boolean rewriteIntendedRace(FieldInsnNode access, CheckedField field) {
        IntendedRaces.Need need = field.isStatic() || field.isFinal() || field.isVolatile()
                ? null
                : IntendedRaces.ofField(field.owner().name().replace('.', '/'), field.name(), method.name);
        if (need == null) {
            return false;
        }
        Type value = Type.getType(access.desc);
        Code code = new Code();
        if (access.getOpcode() == Opcodes.GETFIELD) {
            code.constant(field.id()).constant(need.read.name());
            code.call(RacyAccesses.class, "readField").unbox(value);
        } else {
            code.box(value).constant(field.id()).constant(need.write.name());
            code.call(RacyAccesses.class, "writeField");
        }
        replace(access, code);
        return true;
    }

    /** The JDK draws the order of its immutable sets and maps at start-up. Here the search chooses it. */
    private boolean rewriteIterationOrder(FieldInsnNode access) {
        if (!access.owner.equals("java/util/ImmutableCollections") || method.name.equals("<clinit>")) {
            return false;
        }
        if (access.name.equals("REVERSE")) {
            replace(access, new Code().call(IterationOrder.class, "isReversed"));
            return true;
        }
        if (access.name.equals("SALT32L")) { // which is only ever multiplied by the number of slots
            AbstractInsnNode product = access;
            while (product.getOpcode() != Opcodes.LMUL) {
                product = product.getNext();
            }
            replace(product, new Code().call(IterationOrder.class, "saltTimes"));
            instructions.remove(access);
            return true;
        }
        return false;
    }

    private void rewriteOther(AbstractInsnNode instruction) {
        int opcode = instruction.getOpcode();
        Code code = new Code();
        IntendedRaces.Need need = opcode == Opcodes.AALOAD || opcode == Opcodes.AASTORE
                ? IntendedRaces.ofElement(type.name, method.name)
                : null;
        if (need != null && opcode == Opcodes.AALOAD) {
            before(instruction, code.op(DUP2).constant(need.read.name()).call(RacyAccesses.class, "readElement"));
        } else if (need != null) {
            replace(instruction, code.constant(need.write.name()).call(RacyAccesses.class, "writeElement"));
        } else if (opcode >= Opcodes.IALOAD && opcode <= Opcodes.SALOAD) {
            before(instruction, code.op(DUP2).call(Hooks.class, "readElement"));
        } else if (opcode >= Opcodes.IASTORE && opcode <= Opcodes.SASTORE) {
            Type value = STORED[opcode - Opcodes.IASTORE];
            code.store(value, scratch).op(DUP2).load(value, scratch).box(value);
            before(instruction, code.call(Hooks.class, "writeElement").load(value, scratch));
        } else if (opcode == Opcodes.NEWARRAY || opcode == Opcodes.ANEWARRAY) {
            List<AbstractInsnNode> stores = ArrayLiterals.storesAfter(instruction);
            if (stores.isEmpty()) {
                instructions.insert(instruction, code.op(DUP).call(Hooks.class, "created").list);
            } else {
                literalStores.addAll(stores);
                code.op(DUP).op(Opcodes.ACONST_NULL).op(Opcodes.ACONST_NULL).call(LentArrays.class, "made");
                instructions.insert(stores.get(stores.size() - 1), code.list);
            }
        } else if (opcode == Opcodes.MULTIANEWARRAY) {
            instructions.insert(instruction, code.op(DUP).call(LentArrays.class, "allocated").list);
        } else if (opcode == Opcodes.MONITORENTER || opcode == Opcodes.MONITOREXIT) {
            replace(
                    instruction,
                    code.call(Hooks.class, opcode == Opcodes.MONITORENTER ? "monitorEnter" : "monitorExit"));
        } else if (opcode == Opcodes.LCMP) {
            replace(instruction, code.call(VirtualTime.class, "compare"));
        } else if (opcode == Opcodes.NEW) {
            underConstruction.push(instruction.getNext().getOpcode() == DUP);
            CheckedClass made = loader.describe(((TypeInsnNode) instruction).desc);
            if (made != null && made.needsInitializing()) { // before the arguments are evaluated: JLS 15.9.4
                before(instruction, code.constant(made.id()).call(Hooks.class, "initialize"));
            }
        } else if (opcode == Opcodes.RETURN && isConstructor && hasFinalFields()) {
            before(instruction, code.load(Code.OBJECT, 0).call(Hooks.class, "frozen"));
        }
    }

    /** An object is announced as soon as the JDK's part of it has been constructed. */
    private void noteConstruction(MethodInsnNode call) {
        if (!call.name.equals("<init>")) {
            return;
        }
        Boolean staysOnStack = underConstruction.poll();
        if (!loader.files.isRewritten(call.owner) && !Objects.equals(staysOnStack, false)) {
            Code object = staysOnStack == null ? new Code().load(Code.OBJECT, 0) : new Code().op(DUP);
            object.op(DUP).call(Hooks.class, "created");
            if (!call.owner.equals(ClassFiles.OBJECT)) {
                object.op(DUP).call(RealObjects.class, "constructed");
            }
            boolean mayHaveEarlyWrites =
                    staysOnStack == null && (!earlyWrites.isEmpty() || (type.access & ACC_FINAL) == 0);
            instructions.insert(
                    call,
                    (mayHaveEarlyWrites ? object.call(NewObjects.class, "recordEarlyWrites") : object.op(Opcodes.POP))
                            .list);
        }
    }

    private boolean hasFinalFields() {
        return type.fields.stream().anyMatch(field -> (field.access & (ACC_FINAL | ACC_STATIC)) == ACC_FINAL);
    }

    private void guardHandlers() {
        Set<LabelNode> guarded = new HashSet<>();
        for (TryCatchBlockNode block : method.tryCatchBlocks) {
            boolean catchesErrors =
                    block.type != null && (block.type.equals("java/lang/Throwable") || block.type.endsWith("Error"));
            if (catchesErrors && guarded.add(block.handler)) {
                instructions.insert(block.handler, new Code().op(DUP).call(Hooks.class, "caught").list);
            }
        }
    }

    private Code prologue() {
        Code prologue = new Code();
        for (AbstractInsnNode instruction : instructions) {
            if (instruction instanceof LineNumberNode first) {
                LabelNode start = new LabelNode();
                prologue.add(start).add(new LineNumberNode(first.line, start));
                break;
            }
        }
        CheckedClass described = Objects.requireNonNull(loader.describe(type.name));
        boolean triggers = isConstructor
                || ((method.access & ACC_STATIC) != 0
                        && !method.name.equals("<clinit>")
                        && !method.name.startsWith(MethodReferences.BRIDGE_PREFIX));
        if (triggers && described.needsInitializing()) {
            prologue.constant(described.id()).call(Hooks.class, "initialize");
        }
        return prologue;
    }

    private void synchronize(Code prologue, AbstractInsnNode[] original) {
        method.access &= ~ACC_SYNCHRONIZED;
        LabelNode start = new LabelNode();
        LabelNode handler = new LabelNode();
        prologue.list.add(onMonitor("monitorEnter").list);
        prologue.add(start);
        for (AbstractInsnNode instruction : original) {
            if (instruction.getOpcode() >= Opcodes.IRETURN && instruction.getOpcode() <= Opcodes.RETURN) {
                before(instruction, onMonitor("monitorExit"));
            }
        }
        instructions.add(handler);
        instructions.add(onMonitor("monitorExit").op(Opcodes.ATHROW).list);
        method.tryCatchBlocks.add(new TryCatchBlockNode(start, handler, handler, null));
    }

    private Code onMonitor(String hook) {
        Code monitor = (method.access & ACC_STATIC) != 0
                ? new Code().constant(Type.getObjectType(type.name))
                : new Code().load(Code.OBJECT, 0);
        return monitor.call(Hooks.class, hook);
    }

    private void before(AbstractInsnNode instruction, Code code) {
        instructions.insertBefore(instruction, code.list);
    }

    private void replace(AbstractInsnNode instruction, Code code) {
        before(instruction, code);
        instructions.remove(instruction);
    }
}
