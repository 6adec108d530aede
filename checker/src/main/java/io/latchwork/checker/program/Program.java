package io.latchwork.checker.program;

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
}
