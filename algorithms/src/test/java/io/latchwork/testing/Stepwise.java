package io.latchwork.testing;

import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * Runs a test against a copy of the library that reports to {@link Steps}. A test gets what it needs through its
 * parameters, as {@link OnCopiedLibrary} explains. Their types must come from the JDK.
 */
public final class Stepwise extends OnCopiedLibrary {
    private static final CopyingLoader LOADER = CopyingLoader.copyingHelpers(Reports::new);

    public Stepwise() {
        super(LOADER);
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
