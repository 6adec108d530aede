package io.latchwork.checker.orderings;

import static io.latchwork.checker.orderings.Access.HANDLE;

import java.lang.invoke.MethodHandles;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.GeneratorAdapter;
import org.objectweb.asm.commons.Method;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** Rewrites a class so that some of its accesses are weaker. Its line numbers, and all else, stay as they are. */
final class Weakener {
    private static final Type HANDLE_TYPE = Type.getObjectType(HANDLE);
    private static final Type OBJECT = Type.getType(Object.class);
    private static final Type LOOKUP = Type.getType(MethodHandles.Lookup.class);
    private static final String ADDITION = Type.getInternalName(WeakAddition.class);
    private static final int MAJOR_VERSION = 0xFFFF;
    private static final int HIDDEN = Opcodes.ACC_PUBLIC | Opcodes.ACC_STATIC | Opcodes.ACC_SYNTHETIC;

    private final ClassNode type;
    private int membersAdded;

    private Weakener(ClassNode type) {
        this.type = type;
    }

    /** Returns the classes that change, by name. No two of the weakenings may be of the same access. */
    static Map<String, byte[]> apply(List<Weakening> weakenings, ClassSource classes) {
        Map<String, byte[]> rewritten = new TreeMap<>();
        weakenings.stream()
                .collect(Collectors.groupingBy(weakening -> weakening.access().type()))
                .forEach((name, ofClass) -> rewritten.put(name, new Weakener(classes.read(name)).rewrite(ofClass)));
        byte[] helper = ClassSource.of(Objects.requireNonNull(WeakAddition.class.getClassLoader()))
                .find(ADDITION);
        rewritten.put(ADDITION, Objects.requireNonNull(helper));
        return rewritten;
    }

    private byte[] rewrite(List<Weakening> weakenings) {
        if ((type.version & MAJOR_VERSION) < Opcodes.V1_8) {
            type.version = Opcodes.V1_8; // which the added code needs. The checker computes the frames that it lacks
        }
        MethodNode setUp = new MethodNode(Opcodes.ACC_STATIC, "<clinit>", "()V", null, null);
        // From the end, so that the places of those still to come do not move.
        weakenings.stream()
                .sorted(Comparator.comparingInt(weakening -> -weakening.access().instruction()))
                .forEach(weakening -> weaken(weakening, generator(setUp)));
        MethodNode initializer = type.methods.stream()
                .filter(method -> method.name.equals(setUp.name))
                .findFirst()
                .orElse(null);
        if (initializer != null) {
            initializer.instructions.insert(setUp.instructions);
        } else if (setUp.instructions.size() > 0) {
            setUp.visitInsn(Opcodes.RETURN);
            type.methods.add(setUp);
        }
        // What is put into a method has no branches, so its frames still hold.
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        type.accept(writer);
        return writer.toByteArray();
    }

    private void weaken(Weakening weakening, GeneratorAdapter setUp) {
        MethodNode method = type.methods.get(weakening.access().method());
        AbstractInsnNode old = method.instructions.get(weakening.access().instruction());
        MethodNode replacement = new MethodNode(Opcodes.ACC_STATIC, "replacement", "()V", null, null);
        String to = weakening.to();
        if (old instanceof FieldInsnNode use) {
            throughHandle(use, to, replacement, method.maxLocals, setUp);
        } else if (to.equals(Access.HALF_FENCES)) {
            replacement.visitMethodInsn(Opcodes.INVOKESTATIC, HANDLE, "releaseFence", "()V", false);
            replacement.visitMethodInsn(Opcodes.INVOKESTATIC, HANDLE, "acquireFence", "()V", false);
        } else if (to.equals(Access.NO_FENCE)) {
            replacement.visitInsn(Opcodes.NOP);
        } else if (weakening.access().operation().equals("compareAndSet")) {
            asExchange((MethodInsnNode) old, to, replacement, method.maxLocals);
        } else if (old instanceof MethodInsnNode call && Access.isArrayAddition(call)) {
            replacement.visitMethodInsn(Opcodes.INVOKESTATIC, ADDITION, to, "(L" + call.owner + ";II)I", false);
        } else {
            MethodInsnNode call = (MethodInsnNode) old;
            String name = call.owner.equals(HANDLE) ? to.replaceFirst("^(get|set)Plain$", "$1") : to;
            replacement.visitMethodInsn(Opcodes.INVOKEVIRTUAL, call.owner, name, call.desc, false);
        }
        method.instructions.insert(old, replacement.instructions);
        method.instructions.remove(old);
    }

    /** Gives the class a handle on the field, and makes the access through that. */
    private void throughHandle(FieldInsnNode use, String to, MethodNode code, int spare, GeneratorAdapter setUp) {
        Type owner = Type.getObjectType(use.owner);
        Type value = Type.getType(use.desc);
        boolean isStatic = use.getOpcode() == Opcodes.GETSTATIC || use.getOpcode() == Opcodes.PUTSTATIC;
        String handle = "WEAKENED_" + membersAdded++;
        type.visitField(HIDDEN | Opcodes.ACC_FINAL, handle, HANDLE_TYPE.getDescriptor(), null, null);
        setUp.invokeStatic(Type.getType(MethodHandles.class), new Method("lookup", LOOKUP, new Type[0]));
        setUp.push(owner);
        setUp.push(use.name);
        setUp.push(value);
        setUp.invokeVirtual(
                LOOKUP,
                Method.getMethod("java.lang.invoke.VarHandle " + (isStatic ? "findStaticVarHandle" : "findVarHandle")
                        + "(Class, String, Class)"));
        setUp.putStatic(Type.getObjectType(type.name), handle, HANDLE_TYPE);

        boolean writes = to.startsWith("set");
        if (writes) {
            code.visitVarInsn(value.getOpcode(Opcodes.ISTORE), spare);
        }
        code.visitFieldInsn(Opcodes.GETSTATIC, type.name, handle, HANDLE_TYPE.getDescriptor());
        if (!isStatic) {
            code.visitInsn(Opcodes.SWAP);
        }
        if (writes) {
            code.visitVarInsn(value.getOpcode(Opcodes.ILOAD), spare);
        }
        String receiver = isStatic ? "" : owner.getDescriptor();
        String descriptor = "(" + receiver + (writes ? use.desc + ")V" : ")" + use.desc);
        code.visitMethodInsn(Opcodes.INVOKEVIRTUAL, HANDLE, to, descriptor, false);
    }

    /** Java has no weaker compare-and-set that cannot fail spuriously, so this exchanges and compares the witness. */
    private void asExchange(MethodInsnNode call, String to, MethodNode code, int spare) {
        Type[] arguments = Type.getArgumentTypes(call.desc);
        Type expected = arguments[arguments.length - 2];
        Type update = arguments[arguments.length - 1];
        // The caller of a handle may pass an int for a long, so only the widest type is sure to hold the witness.
        Type compared = expected.getSort() >= Type.ARRAY ? OBJECT : widest(expected);
        Type witness = call.owner.equals(HANDLE) ? compared : expected;
        code.visitVarInsn(update.getOpcode(Opcodes.ISTORE), spare);
        code.visitVarInsn(expected.getOpcode(Opcodes.ISTORE), spare + 2);
        code.visitVarInsn(expected.getOpcode(Opcodes.ILOAD), spare + 2);
        code.visitVarInsn(update.getOpcode(Opcodes.ILOAD), spare);
        code.visitMethodInsn(
                Opcodes.INVOKEVIRTUAL, call.owner, to, Type.getMethodDescriptor(witness, arguments), false);
        widen(witness, compared, code);
        code.visitVarInsn(expected.getOpcode(Opcodes.ILOAD), spare + 2);
        widen(expected, compared, code);
        Method same = addComparison(compared);
        boolean inInterface = (type.access & Opcodes.ACC_INTERFACE) != 0;
        code.visitMethodInsn(Opcodes.INVOKESTATIC, type.name, same.getName(), same.getDescriptor(), inInterface);
    }

    private static Type widest(Type primitive) {
        return switch (primitive.getSort()) {
            case Type.BOOLEAN -> primitive;
            case Type.FLOAT, Type.DOUBLE -> Type.DOUBLE_TYPE;
            default -> Type.LONG_TYPE;
        };
    }

    private static void widen(Type from, Type to, MethodNode code) {
        if (!to.equals(OBJECT)) {
            generator(code).cast(from, to);
        }
    }

    private Method addComparison(Type compared) {
        Method same = new Method("same" + membersAdded++, Type.BOOLEAN_TYPE, new Type[] {compared, compared});
        MethodNode method = new MethodNode(HIDDEN, same.getName(), same.getDescriptor(), null, null);
        GeneratorAdapter code = generator(method);
        Label differ = new Label();
        code.loadArgs();
        code.ifCmp(compared, GeneratorAdapter.NE, differ);
        code.push(true);
        code.returnValue();
        code.mark(differ);
        method.visitFrame(Opcodes.F_SAME, 0, null, 0, null);
        code.push(false);
        code.returnValue();
        type.methods.add(method);
        return same;
    }

    private static GeneratorAdapter generator(MethodNode method) {
        return new GeneratorAdapter(method, method.access, method.name, method.desc);
    }
}
