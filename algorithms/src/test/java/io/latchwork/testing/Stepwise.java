package io.latchwork.testing;

import io.latchwork.internal.Headroom;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Method;
import java.net.URL;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;
import org.junit.platform.commons.support.ReflectionSupport;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * Runs a test against a copy of the library that reports to {@link Steps}. The test runs on a new instance of a copy of
 * its class, and has no parameters.
 */
public final class Stepwise implements InvocationInterceptor {
    private static final String LIBRARY =
            Headroom.class.getProtectionDomain().getCodeSource().getLocation().getPath();
    private static final ClassLoader LOADER = new Loader();

    @Override
    public void interceptTestMethod(
            Invocation<Void> original, ReflectiveInvocationContext<Method> call, ExtensionContext context)
            throws Throwable {
        original.skip();
        Class<?> copy = LOADER.loadClass(call.getTargetClass().getName());
        ReflectionSupport.invokeMethod(
                copy.getDeclaredMethod(call.getExecutable().getName()), ReflectionSupport.newInstance(copy));
    }

    /** The tests' helpers are copied too, so that their parkers and clocks fit the copy of the library. */
    private static final class Loader extends ClassLoader {
        Loader() {
            super(Stepwise.class.getClassLoader());
        }

        @Override
        protected synchronized Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (!name.startsWith("io.latchwork.") || name.startsWith("io.latchwork.kit.")) {
                return super.loadClass(name, resolve);
            }
            Class<?> loaded = findLoadedClass(name);
            return loaded != null ? loaded : copy(name);
        }

        private Class<?> copy(String name) throws ClassNotFoundException {
            URL file = getResource(name.replace('.', '/') + ".class");
            if (file == null) {
                throw new ClassNotFoundException(name);
            }
            try (InputStream in = file.openStream()) {
                byte[] code = file.getPath().contains(LIBRARY) ? rewrite(in.readAllBytes()) : in.readAllBytes();
                return defineClass(name, code, 0, code.length);
            } catch (IOException e) {
                throw new ClassNotFoundException(name, e);
            }
        }
    }

    private static byte[] rewrite(byte[] code) {
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        ClassVisitor rewriter = new ClassVisitor(Opcodes.ASM9, writer) {
            @Override
            public MethodVisitor visitMethod(int access, String name, String type, String generic, String[] thrown) {
                return new Reports(super.visitMethod(access, name, type, generic, thrown));
            }
        };
        new ClassReader(code).accept(rewriter, 0);
        return writer.toByteArray();
    }

    private static final class Reports extends MethodVisitor {
        Reports(MethodVisitor next) {
            super(Opcodes.ASM9, next);
        }

        @Override
        public void visitFieldInsn(int opcode, String owner, String name, String type) {
            if (opcode == Opcodes.GETFIELD) {
                report(name);
            }
            super.visitFieldInsn(opcode, owner, name, type);
        }

        @Override
        public void visitMethodInsn(int opcode, String owner, String name, String type, boolean onInterface) {
            report(name);
            super.visitMethodInsn(opcode, owner, name, type, onInterface);
        }

        private void report(String target) {
            super.visitLdcInsn(target);
            super.visitMethodInsn(
                    Opcodes.INVOKESTATIC, Type.getInternalName(Steps.class), "before", "(Ljava/lang/String;)V", false);
        }
    }
}
