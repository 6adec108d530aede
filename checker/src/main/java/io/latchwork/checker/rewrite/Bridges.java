package io.latchwork.checker.rewrite;

import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * A reflective call of the real JDK would pass no hook. So it is made on a bridge instead: a class whose one static
 * method makes the same call with an ordinary instruction, and is rewritten as any other.
 */
final class Bridges {
    static final String METHOD = "call";

    private static final String PREFIX = "java/lang/reflect/Bridge$$";

    private Bridges() {}

    static boolean isBridge(String name) {
        return name.startsWith(PREFIX);
    }

    /** The name spells out the call, so that the class file can be made from the name alone. */
    static String nameFor(Executable target) {
        String owner = Type.getInternalName(target.getDeclaringClass());
        int opcode = Modifier.isStatic(target.getModifiers())
                ? Opcodes.INVOKESTATIC
                : target.getDeclaringClass().isInterface() ? Opcodes.INVOKEINTERFACE : Opcodes.INVOKEVIRTUAL;
        String call = target instanceof Method method
                ? opcode + " " + owner + " " + method.getName() + " " + Type.getMethodDescriptor(method)
                : Opcodes.INVOKESPECIAL + " " + owner + " <init> "
                        + Type.getConstructorDescriptor((Constructor<?>) target);
        return PREFIX
                + HexFormat.of()
                        .formatHex((call + " " + target.getDeclaringClass().isInterface())
                                .getBytes(StandardCharsets.UTF_8));
    }

    static byte[] bridge(String name) {
        String[] parts = new String(HexFormat.of().parseHex(name.substring(PREFIX.length())), StandardCharsets.UTF_8)
                .split(" ", -1);
        MethodInsnNode call = new MethodInsnNode(
                Integer.parseInt(parts[0]), parts[1], parts[2], parts[3], Boolean.parseBoolean(parts[4]));
        MethodNode method = Code.forwarding(METHOD, call, Type.getObjectType(call.owner));
        method.access = Opcodes.ACC_PUBLIC | Opcodes.ACC_STATIC;
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        writer.visit(Opcodes.V17, Opcodes.ACC_PUBLIC | Opcodes.ACC_SUPER, name, null, ClassFiles.OBJECT, null);
        method.accept(writer);
        return writer.toByteArray();
    }
}
