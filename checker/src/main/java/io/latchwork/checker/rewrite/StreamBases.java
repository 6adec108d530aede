package io.latchwork.checker.rewrite;

import java.util.Set;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TypeInsnNode;

/**
 * {@code InputStream} and {@code OutputStream} have to stay real, since the real JDK hands out streams. A checked class
 * extends a base in between instead, which overrides their methods with checked copies.
 */
final class StreamBases {
    private static final String SUFFIX = "$$Base";
    private static final Set<String> STREAMS = Set.of("java/io/InputStream", "java/io/OutputStream");
    private static final String PRINT_STREAM = "java/io/PrintStream";
    private static final String CHECKED_PRINT_STREAM = "java/io/CheckedPrintStream";

    private StreamBases() {}

    static boolean isBase(String name) {
        return name.endsWith(SUFFIX) && STREAMS.contains(streamOf(name));
    }

    static String streamOf(String base) {
        return base.substring(0, base.length() - SUFFIX.length());
    }

    static void interpose(ClassNode type) {
        if (isBase(type.name) || type.name.equals(CHECKED_PRINT_STREAM)) {
            return;
        }
        type.superName = baseFor(type.superName);
        for (MethodNode method : type.methods) {
            for (AbstractInsnNode instruction : method.instructions) {
                if (instruction instanceof MethodInsnNode call && call.getOpcode() == Opcodes.INVOKESPECIAL) {
                    call.owner = baseFor(call.owner);
                } else if (instruction instanceof TypeInsnNode made && made.getOpcode() == Opcodes.NEW) {
                    made.desc = baseFor(made.desc);
                }
            }
        }
    }

    private static String baseFor(String type) {
        return type.equals(PRINT_STREAM) ? CHECKED_PRINT_STREAM : STREAMS.contains(type) ? type + SUFFIX : type;
    }

    /** The class file of the base, made from that of its stream. */
    static byte[] base(byte[] stream) {
        ClassNode source = ClassFiles.parse(stream, 0);
        ClassWriter base = new ClassWriter(0);
        base.visit(source.version, source.access, source.name + SUFFIX, null, source.name, null);
        base.visitSource(source.sourceFile, null);
        for (MethodNode method : source.methods) {
            for (AbstractInsnNode instruction : method.instructions) {
                if (method.name.equals("<init>") && instruction instanceof MethodInsnNode call) {
                    call.owner = source.name;
                }
            }
            if ((method.access & Opcodes.ACC_STATIC) == 0) {
                method.accept(base);
            }
        }
        return base.toByteArray();
    }
}
