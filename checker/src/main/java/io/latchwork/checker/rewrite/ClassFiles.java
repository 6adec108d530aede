package io.latchwork.checker.rewrite;

import io.latchwork.checker.program.Program;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.ClassNode;

/** The class files as they were compiled, by internal name: what they declare and what each is loaded as. */
final class ClassFiles {
    /** How checked code gets a class. */
    enum Treatment {
        USER,
        COPY,
        STAND_IN,
        REAL
    }

    static final String OBJECT = "java/lang/Object";

    /** Put before a name to keep it from being renamed. */
    static final String REAL_PREFIX = "real$/";

    private static final String COPY_PREFIX = Program.COPY_PREFIX.replace('.', '/');
    private static final List<String> RUNTIME = List.of("io/latchwork/checker/runtime/", "io/latchwork/checker/jdk/");
    private static final ClassLoader JDK = ClassLoader.getPlatformClassLoader();
    private static final Map<String, Optional<ClassNode>> JDK_HEADERS = new ConcurrentHashMap<>();

    private final ClassLoader source;
    private final Set<String> realClasses;
    private final Map<String, Optional<ClassNode>> userHeaders = new HashMap<>();
    private final Map<String, Treatment> treatments = new HashMap<>();

    ClassFiles(ClassLoader source, Set<String> realClasses) {
        this.source = source;
        this.realClasses = Set.copyOf(realClasses);
    }

    byte @Nullable [] bytes(String name) {
        return read(jdkHeader(name) != null ? JDK : source, name);
    }

    /** The class without its code, or null if there is no such class. */
    @Nullable
    ClassNode header(String name) {
        ClassNode jdk = jdkHeader(name);
        return jdk != null
                ? jdk
                : userHeaders
                        .computeIfAbsent(name, key -> readHeader(source, key))
                        .orElse(null);
    }

    Treatment treatment(String name) {
        Treatment known = treatments.get(name);
        if (known == null) {
            known = decideTreatment(name);
            treatments.put(name, known);
        }
        return known;
    }

    boolean isRewritten(String name) {
        return treatment(name) == Treatment.USER || treatment(name) == Treatment.COPY;
    }

    boolean isInterface(String name) {
        ClassNode header = header(name);
        return header != null && (header.access & Opcodes.ACC_INTERFACE) != 0;
    }

    String loadedName(String name) {
        if (name.startsWith(REAL_PREFIX)) {
            return name.substring(REAL_PREFIX.length());
        }
        if (!name.startsWith("java")
                && !name.startsWith("jdk/")
                && !name.startsWith("sun/")
                && !name.startsWith("com/sun/")) {
            return name;
        }
        String standIn = treatment(name) == Treatment.STAND_IN ? JdkPolicy.standInFor(name) : null;
        if (standIn != null) {
            return standIn;
        }
        if (treatment(name) == Treatment.COPY) {
            return COPY_PREFIX + name;
        }
        // Checked code holds these only as null, and may not name them.
        return name.startsWith("jdk/internal/") && !name.contains("/annotation/") ? OBJECT : name;
    }

    static boolean isOfChecker(String name) {
        return RUNTIME.stream().anyMatch(name::startsWith);
    }

    static String originalName(String loadedName) {
        if (loadedName.startsWith(JdkPolicy.STAND_IN_PREFIX)) {
            return JdkPolicy.replacedBy(loadedName);
        }
        return loadedName.startsWith(COPY_PREFIX)
                ? loadedName.substring(COPY_PREFIX.length())
                : FilePolicy.originalName(loadedName);
    }

    /** The class and its superclasses, nearest first. */
    List<String> lineage(String name) {
        List<String> lineage = new ArrayList<>();
        for (String next = name; next != null && !lineage.contains(next); ) {
            lineage.add(next);
            ClassNode header = header(next);
            next = header == null ? null : header.superName;
        }
        return lineage;
    }

    @Nullable
    String declarerOfField(String owner, String name) {
        return find(owner, type -> type.fields.stream().anyMatch(field -> field.name.equals(name)));
    }

    @Nullable
    String declarerOfMethod(String owner, String name, String descriptor) {
        return find(
                owner.startsWith("[") ? OBJECT : owner,
                type -> type.methods.stream()
                        .anyMatch(method -> method.name.equals(name) && method.desc.equals(descriptor)));
    }

    /** Searches the superclasses, then their interfaces. */
    private @Nullable String find(String owner, Predicate<ClassNode> declares) {
        List<String> candidates = lineage(owner);
        for (int i = 0; i < candidates.size(); i++) {
            ClassNode header = header(candidates.get(i));
            if (header != null) {
                if (declares.test(header)) {
                    return header.name;
                }
                header.interfaces.stream()
                        .filter(name -> !candidates.contains(name))
                        .forEach(candidates::add);
            }
        }
        return null;
    }

    private Treatment decideTreatment(String name) {
        if (Factories.isHolder(name)
                || StreamBases.isBase(name)
                || Bridges.isBridge(name)
                || Substitutes.has(name)
                || realClasses.contains(outermost(name).replace('/', '.'))) {
            return Treatment.COPY;
        }
        if (JdkPolicy.standInFor(name) != null) {
            return Treatment.STAND_IN;
        }
        if (name.startsWith("[") || isOfChecker(name)) {
            return Treatment.REAL;
        }
        if (jdkHeader(name) == null) {
            return name.startsWith("java/") ? Treatment.REAL : Treatment.USER;
        }
        ClassNode outer = jdkHeader(outermost(name));
        boolean copied = outer != null
                && JdkPolicy.isCopied(outer.name, (outer.access & Opcodes.ACC_PUBLIC) != 0, isInterface(outer.name));
        return copied || hasRenamedParent(name) || hasRenamedParent(outermost(name)) ? Treatment.COPY : Treatment.REAL;
    }

    /** A real class would no longer be a subclass of what checked code knows as its parent. */
    private boolean hasRenamedParent(String name) {
        ClassNode header = jdkHeader(name);
        return header != null && header.superName != null && treatment(header.superName) != Treatment.REAL;
    }

    static String outermost(String name) {
        return name.contains("$") ? name.substring(0, name.indexOf('$')) : name;
    }

    private static @Nullable ClassNode jdkHeader(String name) {
        return JDK_HEADERS.computeIfAbsent(name, key -> readHeader(JDK, key)).orElse(null);
    }

    private static Optional<ClassNode> readHeader(ClassLoader loader, String name) {
        try {
            return Optional.ofNullable(read(loader, name)).map(bytes -> parse(bytes, ClassReader.SKIP_CODE));
        } catch (RuntimeException e) {
            throw new LinkageError("the class file of " + name + " is not valid: " + e, e);
        }
    }

    static ClassNode parse(byte[] bytes, int flags) {
        ClassNode node = new ClassNode();
        new ClassReader(bytes).accept(node, flags | ClassReader.SKIP_FRAMES);
        if (node.name.equals("java/io/PrintStream")) {
            node.superName = "java/io/OutputStream"; // it has to stay real, and its own parent is copied
        }
        return node;
    }

    private static byte @Nullable [] read(ClassLoader loader, String name) {
        if (Factories.isHolder(name)) {
            return Factories.holder(Objects.requireNonNull(read(loader, Factories.interfaceOf(name))));
        }
        if (StreamBases.isBase(name)) {
            return StreamBases.base(Objects.requireNonNull(read(loader, StreamBases.streamOf(name))));
        }
        if (Bridges.isBridge(name)) {
            return Bridges.bridge(name);
        }
        if (Substitutes.has(name)) {
            byte[] own = read(ClassFiles.class.getClassLoader(), Substitutes.ownName(name));
            return own == null ? null : Substitutes.renamed(own);
        }
        try (InputStream in = loader.getResourceAsStream(name + ".class")) {
            return in == null ? null : in.readAllBytes();
        } catch (IOException e) {
            throw new UncheckedIOException("cannot read the class " + name, e);
        }
    }
}
