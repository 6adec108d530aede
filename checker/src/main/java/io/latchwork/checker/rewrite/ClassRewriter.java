package io.latchwork.checker.rewrite;

import io.latchwork.checker.program.Program;
import io.latchwork.checker.runtime.Heap;
import java.util.Arrays;
import java.util.List;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.commons.ClassRemapper;
import org.objectweb.asm.commons.JSRInlinerAdapter;
import org.objectweb.asm.commons.Remapper;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

/** Rewrites one class: its methods under their original names, then every name at once. */
final class ClassRewriter {
    private static final int MAJOR_VERSION = 0xFFFF;

    private final CheckedClassLoader loader;
    private final ClassFiles files;
    private final ClassNode type;

    ClassRewriter(CheckedClassLoader loader, byte[] compiled) {
        this.loader = loader;
        this.files = loader.files;
        this.type = ClassFiles.parse(compiled, 0);
    }

    byte[] rewrite() {
        if ((type.version & MAJOR_VERSION) < Opcodes.V1_8) {
            type.version = Opcodes.V1_8; // an older interface cannot have the static methods that are added here
        }
        type.methods.replaceAll(ClassRewriter::withoutSubroutines);
        new MethodReferences(files, type).bridge();
        StreamBases.interpose(type);
        for (MethodNode method : type.methods) {
            if (method.instructions.size() > 0) {
                new MethodRewriter(loader, type, method).rewrite();
            }
            if (method.name.equals("<clinit>")) {
                method.name = Program.INITIALIZER;
                method.access = Opcodes.ACC_PRIVATE | Opcodes.ACC_STATIC | Opcodes.ACC_SYNTHETIC;
            }
        }
        addRepeatableHashCode();
        if (type.superName.equals(
                "java/lang/Record")) { // or else no stale value could be put in one for a read to take
            type.fields.stream()
                    .filter(field -> (field.access & Opcodes.ACC_STATIC) == 0)
                    .forEach(field -> field.access &= ~Opcodes.ACC_FINAL);
        }
        return write();
    }

    /** Compilers before Java 6 made a subroutine of a {@code finally} block, which a newer class file cannot have. */
    private static MethodNode withoutSubroutines(MethodNode method) {
        if (Arrays.stream(method.instructions.toArray())
                .noneMatch(instruction -> instruction.getOpcode() == Opcodes.JSR)) {
            return method;
        }
        MethodNode inlined = new JSRInlinerAdapter(
                null,
                method.access,
                method.name,
                method.desc,
                method.signature,
                method.exceptions.toArray(String[]::new));
        method.accept(inlined);
        return inlined;
    }

    /** Real JDK code calls {@code hashCode} too, so replacing the calls would not be enough. */
    private void addRepeatableHashCode() {
        String declarer = files.declarerOfMethod(type.name, "hashCode", "()I");
        if (ClassFiles.OBJECT.equals(declarer) && !files.isInterface(type.name) && !files.isRewritten(type.superName)) {
            MethodNode hashCode =
                    new MethodNode(Opcodes.ACC_PUBLIC | Opcodes.ACC_SYNTHETIC, "hashCode", "()I", null, null);
            hashCode.instructions = new Code()
                    .load(Code.OBJECT, 0)
                    .call(Heap.class, "identityHash")
                    .op(Opcodes.IRETURN)
                    .list;
            type.methods.add(hashCode);
        }
    }

    private byte[] write() {
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_FRAMES) {
            @Override
            protected String getCommonSuperClass(String a, String b) {
                List<String> ofB = files.lineage(ClassFiles.originalName(b));
                return files.lineage(ClassFiles.originalName(a)).stream()
                        .filter(ofB::contains)
                        .findFirst()
                        .map(files::loadedName)
                        .orElse(ClassFiles.OBJECT);
            }
        };
        type.innerClasses.removeIf(inner -> !files.isRewritten(inner.name));
        type.accept(new ClassRemapper(writer, renamer(files)));
        return writer.toByteArray();
    }

    static Remapper renamer(ClassFiles files) {
        return new Remapper(Opcodes.ASM9) {
            @Override
            public String map(String name) {
                return files.loadedName(name);
            }
        };
    }
}
