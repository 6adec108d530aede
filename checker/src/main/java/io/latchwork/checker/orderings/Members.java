package io.latchwork.checker.orderings;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;

/** Finds which class declares the field or method that an instruction names. It does not look into the JDK. */
final class Members {
    private final ClassSource classes;
    private final Map<String, Optional<ClassNode>> outlines = new HashMap<>();

    Members(ClassSource classes) {
        this.classes = classes;
    }

    boolean isVolatile(FieldInsnNode use) {
        String declarer =
                search(use.owner, type -> type.fields.stream().anyMatch(field -> field.name.equals(use.name)));
        return outline(declarer).stream()
                .flatMap(type -> type.fields.stream())
                .anyMatch(field -> field.name.equals(use.name) && (field.access & Opcodes.ACC_VOLATILE) != 0);
    }

    /** So a call on a subclass of {@code AtomicReference} is a call on that. */
    String declarerOf(MethodInsnNode call) {
        return search(
                call.owner,
                type -> type.methods.stream()
                        .anyMatch(method -> method.name.equals(call.name) && method.desc.equals(call.desc)));
    }

    /** The nearest superclass that fits, or else the first that is the JDK's or is missing. */
    private String search(String owner, Predicate<ClassNode> declares) {
        return outline(owner)
                .filter(declares.negate())
                .map(type -> search(type.superName, declares))
                .orElse(owner);
    }

    private Optional<ClassNode> outline(String name) {
        if (name.startsWith("java/") || name.startsWith("[")) {
            return Optional.empty();
        }
        return outlines.computeIfAbsent(
                name,
                key -> Optional.ofNullable(classes.find(name)).map(bytes -> {
                    ClassNode type = new ClassNode();
                    new ClassReader(bytes).accept(type, ClassReader.SKIP_CODE);
                    return type;
                }));
    }
}
