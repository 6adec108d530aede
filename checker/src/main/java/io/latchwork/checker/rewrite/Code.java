package io.latchwork.checker.rewrite;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TypeInsnNode;
import org.objectweb.asm.tree.VarInsnNode;

/** Builds a run of instructions. */
final class Code {
    static final Type OBJECT = Type.getType(Object.class);

    /** By {@link Type#getSort}, from boolean to double. */
    private static final String[] BOXES = {
        "", "Boolean", "Character", "Byte", "Short", "Integer", "Float", "Long", "Double"
    };

    private static final Map<String, Method> METHODS = new ConcurrentHashMap<>();

    final InsnList list = new InsnList();

    Code add(AbstractInsnNode instruction) {
        list.add(instruction);
        return this;
    }

    Code op(int opcode) {
        return add(new InsnNode(opcode));
    }

    Code constant(Object value) {
        return add(new LdcInsnNode(value));
    }

    Code load(Type type, int slot) {
        return add(new VarInsnNode(type.getOpcode(Opcodes.ILOAD), slot));
    }

    Code store(Type type, int slot) {
        return add(new VarInsnNode(type.getOpcode(Opcodes.ISTORE), slot));
    }

    /** Calls the class's one public static method of this name. */
    Code call(Class<?> owner, String name) {
        return call(METHODS.computeIfAbsent(
                owner.getName() + "." + name,
                key -> Arrays.stream(owner.getMethods())
                        .filter(method -> method.getName().equals(name))
                        .findFirst()
                        .orElseThrow()));
    }

    Code call(Method method) {
        String owner = Substitutes.jdkName(Type.getInternalName(method.getDeclaringClass()));
        String descriptor = Substitutes.renamer().mapMethodDesc(Type.getMethodDescriptor(method));
        return add(new MethodInsnNode(Opcodes.INVOKESTATIC, owner, method.getName(), descriptor));
    }

    Code box(Type type) {
        if (isReference(type)) {
            return this;
        }
        String box = "java/lang/" + BOXES[type.getSort()];
        return add(new MethodInsnNode(Opcodes.INVOKESTATIC, box, "valueOf", "(" + type + ")L" + box + ";"));
    }

    /** Turns the object on the stack into a value of the type, widening a number if need be. */
    Code unbox(Type type) {
        if (type.getSort() == Type.VOID) {
            return op(Opcodes.POP);
        }
        if (isReference(type)) {
            return type.equals(OBJECT) ? this : add(new TypeInsnNode(Opcodes.CHECKCAST, type.getInternalName()));
        }
        String box = "java/lang/" + (type.getSort() <= Type.CHAR ? BOXES[type.getSort()] : "Number");
        add(new TypeInsnNode(Opcodes.CHECKCAST, box));
        return add(new MethodInsnNode(Opcodes.INVOKEVIRTUAL, box, type.getClassName() + "Value", "()" + type));
    }

    /** Moves values from the stack to locals from {@code firstFree} on, and returns their slots. */
    int[] spill(Type[] types, int firstFree) {
        int[] slots = new int[types.length];
        int next = firstFree;
        for (int i = types.length - 1; i >= 0; i--) {
            slots[i] = next;
            store(types[i], next);
            next += types[i].getSize();
        }
        return slots;
    }

    Code reload(Type[] types, int[] slots) {
        for (int i = 0; i < types.length; i++) {
            load(types[i], slots[i]);
        }
        return this;
    }

    /** Pushes an {@code Object[]} of these locals. */
    Code array(Type[] types, int[] slots) {
        constant(types.length).add(new TypeInsnNode(Opcodes.ANEWARRAY, ClassFiles.OBJECT));
        for (int i = 0; i < types.length; i++) {
            op(Opcodes.DUP).constant(i).load(types[i], slots[i]).box(types[i]).op(Opcodes.AASTORE);
        }
        return this;
    }

    static boolean isReference(Type type) {
        return type.getSort() >= Type.ARRAY;
    }

    /** A static method that passes its arguments on to the call, the receiver first, and returns what comes of it. */
    static MethodNode forwarding(String name, MethodInsnNode call, Type receiver) {
        List<Type> parameters = new ArrayList<>(List.of(Type.getArgumentTypes(call.desc)));
        Type result = Type.getReturnType(call.desc);
        Code code = new Code();
        if (call.name.equals("<init>")) {
            code.add(new TypeInsnNode(Opcodes.NEW, call.owner)).op(Opcodes.DUP);
            result = Type.getObjectType(call.owner);
        } else if (call.getOpcode() != Opcodes.INVOKESTATIC) {
            parameters.add(0, receiver);
        }
        int slot = 0;
        for (Type parameter : parameters) {
            code.load(parameter, slot);
            slot += parameter.getSize();
        }
        MethodNode method = new MethodNode(
                Opcodes.ACC_PRIVATE | Opcodes.ACC_STATIC | Opcodes.ACC_SYNTHETIC,
                name,
                Type.getMethodDescriptor(result, parameters.toArray(Type[]::new)),
                null,
                null);
        method.instructions = code.add(call).op(result.getOpcode(Opcodes.IRETURN)).list;
        method.maxLocals = slot;
        return method;
    }
}
