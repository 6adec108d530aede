package io.latchwork.cli.mutants;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.zip.CRC32;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.commons.ClassRemapper;
import org.objectweb.asm.commons.Remapper;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Tells whether a check has been edited. Its fingerprint covers its method, the methods of its class that this calls,
 * and every other class of test code that they name. So it stays the same when a test is added beside it.
 */
final class Fingerprints {
    private record Part(String type, String method) {}

    private static final String ALL_METHODS = "";

    private final List<Path> folders;
    private final Map<String, Optional<ClassNode>> classes = new HashMap<>();

    /** Reads the classes of test code from these folders. */
    Fingerprints(List<Path> folders) {
        this.folders = folders;
    }

    static String of(Iterable<byte[]> contents) {
        CRC32 sum = new CRC32();
        contents.forEach(sum::update);
        return Long.toHexString(sum.getValue());
    }

    String ofCheck(String className, String method) {
        String home = className.replace('.', '/');
        List<Part> parts = new ArrayList<>();
        List.of(method, "<init>", "<clinit>").forEach(name -> parts.add(new Part(home, name)));
        ClassWriter writer = new ClassWriter(0);
        ClassRemapper copier = new ClassRemapper(writer, new Remapper(Opcodes.ASM9) {
            @Override
            public String map(String type) {
                return type.equals(home) ? type : noted(new Part(type, ALL_METHODS), type);
            }

            @Override
            public String mapMethodName(String owner, String name, String descriptor) {
                return noted(new Part(owner, owner.equals(home) ? name : ALL_METHODS), name);
            }

            /** The compiler numbers lambdas and anonymous classes through the whole file. */
            private String noted(Part part, String name) {
                if (!parts.contains(part) && read(part.type).isPresent()) {
                    parts.add(part);
                }
                return name.replaceAll("\\$\\d+", "");
            }
        });
        copier.visit(Opcodes.V17, 0, home, null, "java/lang/Object", null);
        for (int next = 0; next < parts.size(); next++) {
            Part part = parts.get(next);
            for (MethodNode found : read(part.type).map(type -> type.methods).orElse(List.of())) {
                if (part.method.equals(ALL_METHODS) || part.method.equals(found.name)) {
                    found.instructions.resetLabels();
                    found.accept(copier);
                }
            }
        }
        return of(List.of(writer.toByteArray()));
    }

    private Optional<ClassNode> read(String name) {
        return classes.computeIfAbsent(
                name,
                first -> folders.stream()
                        .map(folder -> folder.resolve(name + ".class"))
                        .filter(Files::exists)
                        .findFirst()
                        .map(Fingerprints::parse));
    }

    private static ClassNode parse(Path file) {
        try {
            ClassNode type = new ClassNode();
            new ClassReader(Files.readAllBytes(file)).accept(type, ClassReader.SKIP_DEBUG | ClassReader.SKIP_FRAMES);
            return type;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
