package io.latchwork.testing;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * Runs each test of a class against a copy of the library that shows {@link FileCalls} each call on a file, also those
 * through {@code java.io}, which no file system provider sees. Syncs are shown and not made. As with {@link Rewritten},
 * a test gets what it needs through its parameters.
 */
public final class OnWatchedFiles extends OnCopiedLibrary {
    private static final Pattern SHOWN = Pattern.compile(String.join(
            "|",
            "java/io/(RandomAccessFile|FileDescriptor|\\w*InputStream|Closeable)\\.(?!seek|getFD).*",
            "java/nio/(file/Files|channels/\\w*FileChannel|file/attribute/UserDefinedFileAttributeView)\\..*",
            "java/nio/file/Path\\.toRealPath"));
    private static final CopyingLoader LOADER = CopyingLoader.sharingHelpers(Hooks::new);

    public OnWatchedFiles() {
        super(LOADER);
    }

    private static final class Hooks extends MethodVisitor {
        private static final int SPARE_LOCALS = 64; // above those of any method that uses a file

        Hooks(MethodVisitor next) {
            super(Opcodes.ASM9, next);
        }

        @Override
        public void visitMethodInsn(int opcode, String owner, String name, String type, boolean onInterface) {
            if (!(owner.startsWith("java/io/") || owner.startsWith("java/nio/"))
                    || !SHOWN.matcher(owner + "." + name).matches()) {
                super.visitMethodInsn(opcode, owner, name, type, onInterface);
                return;
            }
            boolean constructs = name.equals("<init>");
            List<Type> operands = new ArrayList<>(List.of(Type.getArgumentTypes(type)));
            if (opcode != Opcodes.INVOKESTATIC && !constructs) {
                operands.add(0, Type.getObjectType(owner));
            }
            for (int i = operands.size() - 1; i >= 0; i--) {
                move(Opcodes.ISTORE, operands, i);
            }
            boolean syncs = name.equals("sync") || name.equals("force");
            super.visitLdcInsn(constructs ? "open" : syncs ? "sync" : name);
            pushAsArray(operands);
            hook("before", "(Ljava/lang/String;[Ljava/lang/Object;)V");
            if (syncs) {
                return;
            }
            for (int i = 0; i < operands.size(); i++) {
                move(Opcodes.ILOAD, operands, i);
            }
            super.visitMethodInsn(opcode, owner, name, type, onInterface);
            if (constructs || name.equals("open") || name.equals("getFileAttributeView")) {
                super.visitInsn(Opcodes.DUP);
                move(Opcodes.ILOAD, operands, 0);
                hook("opened", "(Ljava/lang/Object;Ljava/lang/Object;)V");
            }
        }

        private void pushAsArray(List<Type> operands) {
            super.visitLdcInsn(operands.size());
            super.visitTypeInsn(Opcodes.ANEWARRAY, "java/lang/Object");
            for (int i = 0; i < operands.size(); i++) {
                super.visitInsn(Opcodes.DUP);
                super.visitLdcInsn(i);
                move(Opcodes.ILOAD, operands, i);
                if (operands.get(i).getSort() < Type.ARRAY) { // an int, a boolean or a long, each given as a Long
                    if (operands.get(i).getSize() == 1) {
                        super.visitInsn(Opcodes.I2L);
                    }
                    super.visitMethodInsn(
                            Opcodes.INVOKESTATIC, "java/lang/Long", "valueOf", "(J)Ljava/lang/Long;", false);
                }
                super.visitInsn(Opcodes.AASTORE);
            }
        }

        private void move(int opcode, List<Type> operands, int index) {
            super.visitVarInsn(operands.get(index).getOpcode(opcode), SPARE_LOCALS + 2 * index);
        }

        private void hook(String name, String type) {
            super.visitMethodInsn(Opcodes.INVOKESTATIC, Type.getInternalName(FileCalls.class), name, type, false);
        }
    }
}
