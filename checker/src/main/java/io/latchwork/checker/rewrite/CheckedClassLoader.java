package io.latchwork.checker.rewrite;

import io.latchwork.checker.program.CheckedClass;
import io.latchwork.checker.program.CheckedField;
import io.latchwork.checker.program.HandleSite;
import io.latchwork.checker.program.Names;
import io.latchwork.checker.program.Program;
import io.latchwork.checker.program.Registry;
import io.latchwork.checker.program.ValueType;
import io.latchwork.checker.runtime.Trace;
import java.io.IOException;
import java.io.InputStream;
import java.lang.ref.SoftReference;
import java.lang.reflect.Executable;
import java.lang.reflect.Method;
import java.net.URL;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Enumeration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldNode;

/** Loads its own rewritten version of every class that a scenario uses, but for what stays real of the JDK. */
public final class CheckedClassLoader extends ClassLoader implements Program {
    /** The last loader that was given back. Its classes hold no state, and the JIT has compiled them already. */
    private static final AtomicReference<@Nullable SoftReference<CheckedClassLoader>> SPARE = new AtomicReference<>();

    /** Each reuse reads the class files again, to see that they are the same. That costs far less than rewriting. */
    private static final int MAX_CLASSES_KEPT = 500;

    final ClassFiles files;
    private final ClassLoader source;
    private final Set<String> realClasses;
    private Predicate<CheckedField> raceIsAllowed = field -> false;
    private final Registry<CheckedField> fields = new Registry<>();
    private final Registry<CheckedClass> classes = new Registry<>();
    private final Registry<HandleSite> handleSites = new Registry<>();
    private final Map<String, CheckedClass> described = new HashMap<>();
    private final Map<Class<?>, CheckedClass> describedByType = new ConcurrentHashMap<>();
    private final Map<String, Long> checksums = new TreeMap<>();

    private CheckedClassLoader(ClassLoader source, Set<String> realClasses) {
        super(Trace.LOADER_NAME, CheckedClassLoader.class.getClassLoader());
        this.files = new ClassFiles(source, realClasses);
        this.realClasses = Set.copyOf(realClasses);
        this.source = source;
        setDefaultAssertionStatus(true);
        setPackageAssertionStatus(COPY_PREFIX.substring(0, COPY_PREFIX.length() - 1), false);
    }

    /** A loader for the caller alone, which reads class files from {@code source} but loads no class from it. */
    public static CheckedClassLoader take(ClassLoader source, Predicate<CheckedField> raceIsAllowed) {
        return take(source, raceIsAllowed, Set.of());
    }

    /** {@code realClasses}, such as {@code java.util.concurrent.Semaphore}, get the JDK's code and not a stand-in. */
    public static CheckedClassLoader take(
            ClassLoader source, Predicate<CheckedField> raceIsAllowed, Set<String> realClasses) {
        SoftReference<CheckedClassLoader> spare = SPARE.getAndSet(null);
        CheckedClassLoader loader = spare == null ? null : spare.get();
        if (loader == null
                || loader.source != source
                || !loader.realClasses.equals(realClasses)
                || !loader.isUpToDate()) {
            loader = new CheckedClassLoader(source, realClasses);
        }
        loader.allowRaces(raceIsAllowed);
        return loader;
    }

    /** Lets the next exploration have this loader. None of its code may still be running. */
    public synchronized void giveBack() {
        if (checksums.size() <= MAX_CLASSES_KEPT) {
            SPARE.set(new SoftReference<>(this));
        }
    }

    private synchronized boolean isUpToDate() {
        return checksums.entrySet().stream().allMatch(loaded -> {
            byte[] now = files.bytes(loaded.getKey().replace('.', '/'));
            return now != null && checksumOf(now) == loaded.getValue();
        });
    }

    private static long checksumOf(byte[] classFile) {
        CRC32 checksum = new CRC32();
        checksum.update(classFile);
        return checksum.getValue();
    }

    private synchronized void allowRaces(Predicate<CheckedField> allowed) {
        raceIsAllowed = allowed;
        described.values().forEach(type -> type.fields().forEach(field -> field.setRaceAllowed(allowed.test(field))));
    }

    /** The class that checked code gets under this name, which for the JDK may be a copy or a stand-in. */
    public synchronized Class<?> loadAsChecked(String name) throws ClassNotFoundException {
        return Class.forName(files.loadedName(name.replace('.', '/')).replace('/', '.'), false, this);
    }

    /** A checksum of the class file of each of the user's classes that has been loaded. */
    public synchronized Map<String, Long> checksums() {
        return new TreeMap<>(checksums);
    }

    @Override
    public Registry<CheckedField> fields() {
        return fields;
    }

    @Override
    public Registry<CheckedClass> classes() {
        return classes;
    }

    @Override
    public Registry<HandleSite> handleSites() {
        return handleSites;
    }

    @Override
    public @Nullable CheckedClass describe(Class<?> type) {
        if (type.getClassLoader() != this || type.isHidden() || type.isArray()) {
            return null;
        }
        CheckedClass known = describedByType.get(type);
        return known != null ? known : describeFirst(type);
    }

    private synchronized @Nullable CheckedClass describeFirst(Class<?> type) {
        return describedByType.computeIfAbsent(
                type, key -> describe(ClassFiles.originalName(Type.getInternalName(type))));
    }

    @Override
    public synchronized @Nullable CheckedField field(Class<?> type, String name) {
        return field(ClassFiles.originalName(Type.getInternalName(type)), name);
    }

    @Override
    protected synchronized Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        Class<?> loaded = findLoadedClass(name);
        if (loaded != null) {
            return loaded;
        }
        String loadedName = name.replace('.', '/');
        String original = ClassFiles.originalName(loadedName);
        if (!files.isRewritten(original) || !files.loadedName(original).equals(loadedName)) {
            return getParent().loadClass(name);
        }
        byte[] compiled = files.bytes(original);
        if (compiled == null) {
            throw new ClassNotFoundException(name);
        }
        if (files.treatment(original) == ClassFiles.Treatment.USER) {
            checksums.put(name, checksumOf(compiled));
        }
        byte[] rewritten;
        try {
            rewritten = new ClassRewriter(this, compiled).rewrite();
        } catch (RuntimeException e) {
            throw new LinkageError("cannot rewrite " + name + ": " + e, e);
        }
        return defineClass(name, rewritten, 0, rewritten.length);
    }

    @Override
    public Class<?> classNamed(String name) throws ClassNotFoundException {
        String internal = name.replace('.', '/');
        String loaded;
        synchronized (this) {
            loaded = name.startsWith("[") ? ClassRewriter.renamer(files).mapDesc(internal) : files.loadedName(internal);
        }
        return Class.forName(loaded.equals(ClassFiles.OBJECT) ? name : loaded.replace('/', '.'), false, this);
    }

    @Override
    public String originalName(Class<?> type) {
        return type.isArray()
                ? Names.original(type.getName())
                : ClassFiles.originalName(Type.getInternalName(type)).replace('/', '.');
    }

    @Override
    public synchronized boolean lacks(String className) {
        return !className.contains("latchwork$") && files.header(className.replace('.', '/')) == null;
    }

    @Override
    public Method bridgeTo(Executable target) throws ClassNotFoundException {
        return Arrays.stream(classNamed(Bridges.nameFor(target)).getMethods())
                .filter(method -> method.getName().equals(Bridges.METHOD))
                .findFirst()
                .orElseThrow();
    }

    @Override
    public ClassLoader loader() {
        return this;
    }

    @Override
    public @Nullable URL getResource(String name) {
        return source.getResource(name);
    }

    @Override
    public Enumeration<URL> getResources(String name) throws IOException {
        return source.getResources(name);
    }

    @Override
    public @Nullable InputStream getResourceAsStream(String name) {
        return source.getResourceAsStream(name);
    }

    /** Null for a field of a class that is not rewritten. */
    @Nullable
    CheckedField field(String owner, String name) {
        String declarer = files.isRewritten(owner) ? files.declarerOfField(owner, name) : null;
        CheckedClass type = declarer == null ? null : describe(declarer);
        return type == null
                ? null
                : type.fields().stream()
                        .filter(field -> field.name().equals(name))
                        .findFirst()
                        .orElse(null);
    }

    @Nullable
    CheckedClass describe(String name) {
        CheckedClass known = described.get(name);
        ClassNode header = known == null && files.isRewritten(name) ? files.header(name) : null;
        if (header == null) {
            return known;
        }
        boolean hasInitializer = header.methods.stream().anyMatch(method -> method.name.equals("<clinit>"));
        CheckedClass type = new CheckedClass(
                this, files.loadedName(name).replace('/', '.'), this, hasInitializer, initializedBefore(header));
        described.put(name, type);
        CheckedClass parent = describe(header.superName);
        if (parent != null) {
            type.instanceFields().addAll(parent.instanceFields());
        }
        for (FieldNode declared : header.fields) {
            CheckedField field = new CheckedField(
                    this, type, declared.name, declared.access, ValueType.of(declared.desc.charAt(0)), declared.value);
            field.setRaceAllowed(raceIsAllowed.test(field));
            type.fields().add(field);
            if (!field.isStatic()) {
                type.instanceFields().add(field);
            }
        }
        return type;
    }

    /** By the JVM's rule, the superclass and every superinterface with a default method. */
    private List<CheckedClass> initializedBefore(ClassNode header) {
        List<String> names = new ArrayList<>();
        if (!files.isInterface(header.name)) {
            names.add(header.superName);
            addInterfacesWithDefaults(header.interfaces, names);
        }
        return needingInitialization(names);
    }

    /** What the JVM initializes along with the class of a lambda for this interface. */
    List<CheckedClass> initializedByLambdaOf(String anInterface) {
        List<String> names = new ArrayList<>();
        addInterfacesWithDefaults(List.of(anInterface), names);
        return needingInitialization(names);
    }

    private List<CheckedClass> needingInitialization(List<String> names) {
        List<CheckedClass> first = new ArrayList<>();
        for (String name : names) {
            CheckedClass type = describe(name);
            if (type != null && type.needsInitializing()) {
                first.add(type);
            }
        }
        return first;
    }

    private void addInterfacesWithDefaults(List<String> interfaces, List<String> names) {
        for (String name : interfaces) {
            ClassNode parent = files.isRewritten(name) ? files.header(name) : null;
            if (parent != null) {
                addInterfacesWithDefaults(parent.interfaces, names);
                if (parent.methods.stream()
                        .anyMatch(m -> (m.access & (Opcodes.ACC_ABSTRACT | Opcodes.ACC_STATIC)) == 0)) {
                    names.add(name);
                }
            }
        }
    }
}
