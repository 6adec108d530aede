package io.latchwork.checker.substitute;

import io.latchwork.checker.jdk.Replaces;
import io.latchwork.checker.jdk.Stacks;
import io.latchwork.checker.jdk.SystemProperties;
import java.io.PrintWriter;
import java.util.Properties;
import java.util.Random;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** Replacements for JDK methods that take or make objects of copied classes, and so have to be checked code themselves. */
public final class CheckedCalls {
    /** A snapshot of the system properties, which passes changes on to them. */
    private static final class SystemView extends Properties {
        private static final long serialVersionUID = 1;

        SystemView() {
            for (String name : SystemProperties.names()) {
                String value = System.getProperty(name);
                if (value != null) {
                    super.put(name, value);
                }
            }
        }

        @Override
        public synchronized @Nullable Object put(Object name, Object value) {
            System.setProperty((String) name, (String) value);
            return super.put(name, value);
        }

        @Override
        public synchronized @Nullable Object remove(Object name) {
            System.clearProperty((String) name);
            return super.remove(name);
        }
    }

    private CheckedCalls() {}

    @Replaces("java.lang.System.getProperties")
    public static Properties properties() {
        return new SystemView();
    }

    @Replaces("java.lang.Throwable.printStackTrace")
    public static void printStackTrace(Throwable thrown, PrintWriter writer) {
        writer.print(Stacks.text(thrown));
    }

    @Replaces("jdk.internal.ref.CleanerFactory.cleaner")
    public static Cleaner cleaner() {
        return Cleaner.create();
    }

    @Replaces({"java.util.random.RandomGenerator.getDefault"})
    public static RandomGenerator generator() {
        return new Random();
    }
}
