package io.latchwork.checker.program;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A rewritten class. Its static state lives in the execution, so each execution initializes it anew. */
public final class CheckedClass {
    private final int id;
    private final String name;
    private final String originalName;
    private final ClassLoader loader;
    private final boolean hasInitializer;
    private final List<CheckedClass> initializedFirst;
    private final List<CheckedField> fields = new ArrayList<>();
    private final List<CheckedField> instanceFields = new ArrayList<>();
    private volatile @Nullable Method initializer;

    /**
     * @param name the binary name that it is loaded under
     * @param initializedFirst those of its superclass and its interfaces with default methods that need initializing
     */
    public CheckedClass(
            Program program,
            String name,
            ClassLoader loader,
            boolean hasInitializer,
            List<CheckedClass> initializedFirst) {
        this.name = name;
        this.originalName = Names.original(name);
        this.loader = loader;
        this.hasInitializer = hasInitializer;
        this.initializedFirst = List.copyOf(initializedFirst);
        this.id = program.classes().add(this);
    }

    public int id() {
        return id;
    }

    /** The name in its source, whatever it is loaded under. */
    public String name() {
        return originalName;
    }

    public List<CheckedClass> initializedFirst() {
        return initializedFirst;
    }

    public List<CheckedField> fields() {
        return fields;
    }

    /** The fields of an instance, the inherited ones first. */
    public List<CheckedField> instanceFields() {
        return instanceFields;
    }

    public boolean hasInitializer() {
        return hasInitializer;
    }

    public boolean needsInitializing() {
        return hasInitializer || !initializedFirst.isEmpty();
    }

    /** Whether other classes can name it, and so be the first to use it. */
    public boolean canBeUsedFirst() {
        return !name.matches(".*\\$\\d+") && !name.startsWith(Program.COPY_PREFIX);
    }

    public Class<?> load() throws ClassNotFoundException {
        return Class.forName(name, false, loader);
    }

    public void runInitializer() throws ReflectiveOperationException {
        if (hasInitializer) {
            Method method = initializer;
            if (method == null) {
                method = load().getDeclaredMethod(Program.INITIALIZER);
                method.setAccessible(true);
                initializer = method;
            }
            method.invoke(null);
        }
    }
}
