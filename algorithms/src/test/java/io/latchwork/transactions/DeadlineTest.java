package io.latchwork.transactions;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.latchwork.internal.SharedTable;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.platform.commons.support.ReflectionSupport;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** {@code System.nanoTime} may be negative and may wrap, though it does neither on Linux or in the model checker. */
class DeadlineTest {
    /** Makes a copy of {@link Deadline} that reads this clock in place of the system's. */
    public static final class SetClock extends ClassLoader {
        private static long now;

        SetClock() {
            super(Deadline.class.getClassLoader());
        }

        public static long nanoTime() {
            return now;
        }

        Class<?> copyOfDeadline() throws IOException {
            ClassWriter writer = new ClassWriter(0);
            ClassVisitor rewriter = new ClassVisitor(Opcodes.ASM9, writer) {
                @Override
                public MethodVisitor visitMethod(
                        int access, String name, String type, String generic, String[] thrown) {
                    return redirecting(super.visitMethod(access, name, type, generic, thrown));
                }
            };
            try (InputStream original = Deadline.class.getResourceAsStream("Deadline.class")) {
                new ClassReader(original).accept(rewriter, 0);
            }
            byte[] code = writer.toByteArray();
            return defineClass(Deadline.class.getName(), code, 0, code.length);
        }

        private static MethodVisitor redirecting(MethodVisitor next) {
            return new MethodVisitor(Opcodes.ASM9, next) {
                @Override
                public void visitMethodInsn(int opcode, String owner, String name, String type, boolean onInterface) {
                    String callee = name.equals("nanoTime") ? Type.getInternalName(SetClock.class) : owner;
                    super.visitMethodInsn(opcode, callee, name, type, onInterface);
                }
            };
        }
    }

    @Test
    void theTimeLeftDoesNotDependOnWhereTheClockStarts() throws Exception {
        assertEquals(SharedTable.FOREVER, Deadline.NEVER.nanosLeft());
        Class<?> copy = new SetClock().copyOfDeadline();
        for (long start : new long[] {Long.MIN_VALUE, -1000, -3, 0, 1000, Long.MAX_VALUE - 3}) {
            for (long timeout : new long[] {-1, 0, 1, 5, Long.MAX_VALUE}) {
                SetClock.now = start;
                Object deadline = ReflectionSupport.invokeMethod(
                        copy.getDeclaredMethod("after", Duration.class), null, Duration.ofNanos(timeout));
                for (long passed = 0; passed < 8; passed++) {
                    SetClock.now = start + passed;
                    assertEquals(
                            Math.max(0, timeout - passed),
                            ReflectionSupport.invokeMethod(copy.getDeclaredMethod("nanosLeft"), deadline),
                            passed + " ns into a timeout of " + timeout + " from " + start);
                }
            }
        }
    }
}
