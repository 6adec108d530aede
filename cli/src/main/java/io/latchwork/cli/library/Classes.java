package io.latchwork.cli.library;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.latchwork.checker.orderings.ClassSource;
import io.latchwork.cli.Key;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.MethodNode;

/** The compiled library. A class goes by its internal name, such as {@code io/latchwork/lwlock/LWLock$Node}. */
public final class Classes implements ClassSource {
    private static final Pattern NAME = Pattern.compile("io/latchwork/[\\w/$]+");

    /** Arrays, collections, atomics, locks and open files. */
    private static final String HOLDS_STATE =
            "\\[.*|Ljava/(util/(?!function/)|nio/(?!file/Path)|io/|lang/invoke/).*|.*/LWLock;";

    private final Map<String, byte[]> bytes = new TreeMap<>();
    private final Set<String> volatileFields = new TreeSet<>();
    private final Map<String, ClassNode> outlines = new TreeMap<>();

    public Classes(Path folder) throws IOException {
        for (Path file : LibraryCopy.files(folder)) {
            if (file.toString().endsWith(".class") && !file.toString().endsWith("-info.class")) {
                byte[] contents = Files.readAllBytes(file);
                ClassNode type = new ClassNode();
                new ClassReader(contents).accept(type, ClassReader.SKIP_CODE);
                bytes.put(type.name, contents);
                outlines.put(type.name, type);
                type.fields.stream()
                        .filter(field -> (field.access & Opcodes.ACC_VOLATILE) != 0)
                        .forEach(field -> volatileFields.add(type.name + "." + field.name));
            }
        }
    }

    /** Returns the source file of a class, from the root of the checkout. */
    public static String sourceOf(String name) {
        return LibraryCopy.ALGORITHMS + "/" + name.replaceFirst("\\$.*", "") + ".java";
    }

    /** Returns the key in whose package a class or a file is, unless it is shared. */
    public static Optional<Key> owner(String path) {
        return Stream.of(Key.values())
                .filter(key -> path.contains("io/latchwork/" + key + "/"))
                .findFirst();
    }

    public Set<String> names() {
        return bytes.keySet();
    }

    public List<String> sourceFiles() {
        return names().stream().map(Classes::sourceOf).distinct().toList();
    }

    /**
     * Returns whether a class of this source file has a field that can change, or one that holds something that can. It
     * cannot know whether threads really share the object, and so takes it that they do.
     */
    public boolean hasSharedState(String sourceFile) {
        return compiledFrom(sourceFile).stream()
                .flatMap(name -> Objects.requireNonNull(outlines.get(name)).fields.stream())
                .filter(field -> (field.access & Opcodes.ACC_SYNTHETIC) == 0)
                .anyMatch(field -> (field.access & Opcodes.ACC_FINAL) == 0 || field.desc.matches(HOLDS_STATE));
    }

    /** Returns the lines of a source file that assign to a field, other than those of constructors and initializers. */
    public Set<Integer> linesThatWriteAField(String sourceFile) {
        Set<Integer> lines = new TreeSet<>();
        for (String name : compiledFrom(sourceFile)) {
            ClassNode type = new ClassNode();
            new ClassReader(bytes(name)).accept(type, ClassReader.SKIP_FRAMES);
            for (MethodNode method : type.methods) {
                int line = 0;
                for (AbstractInsnNode instruction : method.instructions) {
                    int opcode = instruction.getOpcode();
                    if (instruction instanceof LineNumberNode number) {
                        line = number.line;
                    } else if ((opcode == Opcodes.PUTFIELD || opcode == Opcodes.PUTSTATIC)
                            && !method.name.startsWith("<")) {
                        lines.add(line);
                    }
                }
            }
        }
        return lines;
    }

    public List<String> compiledFrom(String sourceFile) {
        return names().stream()
                .filter(name -> sourceOf(name).equals(sourceFile))
                .toList();
    }

    public byte[] bytes(String name) {
        return Objects.requireNonNull(bytes.get(name), name);
    }

    @Override
    public byte @Nullable [] find(String name) {
        return bytes.get(name);
    }

    /** Returns the key's own classes, and every class that they name, directly or not. */
    public Set<String> usedBy(Key key) {
        Set<String> used = new TreeSet<>();
        Deque<String> pending = new ArrayDeque<>();
        names().stream().filter(name -> owner(name).equals(Optional.of(key))).forEach(pending::add);
        while (!pending.isEmpty()) {
            String name = pending.remove();
            if (bytes.containsKey(name) && used.add(name)) {
                // The constant pool also names a class whose only use is a constant that the compiler copied.
                NAME.matcher(new String(bytes(name), ISO_8859_1))
                        .results()
                        .map(MatchResult::group)
                        .forEach(pending::add);
            }
        }
        return used;
    }

    /** Returns whether a source file compiles to the same code in both, as it does if only its comments differ. */
    public boolean sameCode(String sourceFile, Classes other) {
        return compiledFrom(sourceFile).equals(other.compiledFrom(sourceFile))
                && compiledFrom(sourceFile).stream().allMatch(name -> Arrays.equals(code(name), other.code(name)));
    }

    /** Returns the volatile fields, each as its class, a dot and its name. */
    public Set<String> volatileFields() {
        return volatileFields;
    }

    /** Returns whether the class has, or inherits, a field of this name. */
    public boolean hasField(String owner, String field) {
        return declaringClass(owner, field).isPresent();
    }

    private Optional<String> declaringClass(String owner, String field) {
        for (ClassNode type = outlines.get(owner); type != null; type = outlines.get(type.superName)) {
            if (type.fields.stream().anyMatch(candidate -> candidate.name.equals(field))) {
                return Optional.of(type.name);
            }
        }
        return Optional.empty();
    }

    private byte[] code(String name) {
        ClassWriter writer = new ClassWriter(0);
        new ClassReader(bytes(name)).accept(writer, ClassReader.SKIP_DEBUG);
        return writer.toByteArray();
    }
}
