package io.latchwork.checker.program;

import java.lang.reflect.Executable;
import java.lang.reflect.Method;
import org.jspecify.annotations.Nullable;

/** The checked classes, as loaded for one exploration. */
public interface Program {
    /** Begins the name of every JDK class that is loaded as a rewritten copy. */
    String COPY_PREFIX = "latchwork$.";

    /** The static method that a rewritten class has in place of its initializer. */
    String INITIALIZER = "latchwork$initialize";

    Registry<CheckedField> fields();

    Registry<CheckedClass> classes();

    Registry<HandleSite> handleSites();

    /** Null unless the class was rewritten. */
    @Nullable
    CheckedClass describe(Class<?> type);

    /** The field of this name that a checked class declares or inherits. */
    @Nullable
    CheckedField field(Class<?> type, String name);

    /** The loader of the checked classes, whose resources are the user's. */
    ClassLoader loader();

    /** The class that checked code knows by this name, which may be a copy or a stand-in. It is not initialized. */
    Class<?> classNamed(String name) throws ClassNotFoundException;

    /** The reverse of {@link #classNamed}. */
    String originalName(Class<?> type);

    /** Whether the class is missing from the user's class path, and so would be missing without the checker too. */
    boolean lacks(String className);

    /** A checked static method that calls this member of the real JDK. It takes the receiver first, if there is one. */
    Method bridgeTo(Executable target) throws ClassNotFoundException;
}
