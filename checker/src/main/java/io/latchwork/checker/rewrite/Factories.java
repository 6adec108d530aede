package io.latchwork.checker.rewrite;

import java.util.regex.Pattern;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.ClassNode;

/**
 * Copies of static methods such as {@code Set.of}. Their interfaces have to stay real, so the methods move to a class
 * of their own, and what they make is then checked code like any other collection.
 */
final class Factories {
    private static final String SUFFIX = "$$Factories";
    private static final Pattern COPIED = Pattern.compile(
            "java/util/((List|Set|Map|Map\\$Entry)\\.(of|copyOf|ofEntries|entry)\\(|stream/\\w*Stream\\.of\\(\\[|stream/StreamSupport\\.\\w*[sS]tream\\().*");

    private Factories() {}

    static boolean isCopied(String owner, String method, String descriptor) {
        return COPIED.matcher(owner + "." + method + descriptor).matches();
    }

    static String holderFor(String anInterface) {
        return anInterface + SUFFIX;
    }

    static boolean isHolder(String name) {
        return name.startsWith("java/") && name.endsWith(SUFFIX);
    }

    static String interfaceOf(String holder) {
        return holder.substring(0, holder.length() - SUFFIX.length());
    }

    /** The class file of the holder, made from that of its interface. */
    static byte[] holder(byte[] anInterface) {
        ClassNode source = ClassFiles.parse(anInterface, 0);
        ClassWriter holder = new ClassWriter(0);
        int access = Opcodes.ACC_PUBLIC | Opcodes.ACC_FINAL | Opcodes.ACC_SUPER;
        holder.visit(source.version, access, holderFor(source.name), null, ClassFiles.OBJECT, null);
        holder.visitSource(source.sourceFile, null);
        source.methods.stream()
                .filter(method -> isCopied(source.name, method.name, method.desc))
                .forEach(method -> method.accept(holder));
        return holder.toByteArray();
    }
}
