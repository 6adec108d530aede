package io.latchwork.checker.orderings;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.tree.ClassNode;

/** Class files by internal name, such as {@code a/Queue$Node}. */
@FunctionalInterface
public interface ClassSource {
    /** Null if there is no such class. */
    byte @Nullable [] find(String name);

    static ClassSource of(ClassLoader classFiles) {
        return name -> {
            try (InputStream file = classFiles.getResourceAsStream(name + ".class")) {
                return file == null ? null : file.readAllBytes();
            } catch (IOException e) {
                throw new UncheckedIOException("cannot read the class " + name, e);
            }
        };
    }

    /**
     * The class as a tree that the caller may change.
     *
     * @throws IllegalArgumentException if there is no such class
     */
    default ClassNode read(String name) {
        byte[] bytes = find(name);
        if (bytes == null) {
            throw new IllegalArgumentException("there is no class " + name.replace('/', '.') + " on the class path");
        }
        ClassNode type = new ClassNode();
        new ClassReader(bytes).accept(type, 0);
        return type;
    }
}
