package io.latchwork.internal;

import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Method;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** For the few classes that take no parker, and call the clock or the processor directly. */
final class Redirected {
    private Redirected() {}

    /**
     * Returns a copy of a class that calls the static methods of {@code standIns} in place of any with the same names. A
     * stand-in for an instance method takes the receiver first.
     */
    static Class<?> copyOf(Class<?> type, Class<?> standIns) throws IOException, IllegalAccessException {
        ClassWriter writer = new ClassWriter(0);
        ClassVisitor rewriter = new ClassVisitor(Opcodes.ASM9, writer) {
            @Override
            public MethodVisitor visitMethod(int access, String name, String kind, String generic, String[] thrown) {
                return new Calls(super.visitMethod(access, name, kind, generic, thrown), standIns);
            }
        };
        try (InputStream code = type.getResourceAsStream(type.getSimpleName() + ".class")) {
            new ClassReader(code).accept(rewriter, 0);
        }
        return MethodHandles.lookup()
                .defineHiddenClass(writer.toByteArray(), true)
                .lookupClass();
    }

    private static final class Calls extends MethodVisitor {
        private final Class<?> standIns;

        Calls(MethodVisitor next, Class<?> standIns) {
            super(Opcodes.ASM9, next);
            this.standIns = standIns;
        }

        @Override
        public void visitMethodInsn(int opcode, String owner, String name, String kind, boolean onInterface) {
            for (Method standIn : standIns.getDeclaredMethods()) {
                if (standIn.getName().equals(name)) {
                    String home = Type.getInternalName(standIns);
                    super.visitMethodInsn(Opcodes.INVOKESTATIC, home, name, Type.getMethodDescriptor(standIn), false);
                    return;
                }
            }
            super.visitMethodInsn(opcode, owner, name, kind, onInterface);
        }
    }
}
