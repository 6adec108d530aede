package io.latchwork.checker.substitute;

import io.latchwork.checker.jdk.RealObjects;
import io.latchwork.checker.jdk.Replaces;
import io.latchwork.checker.jdk.Stacks;
import io.latchwork.checker.jdk.SystemProperties;
import io.latchwork.checker.runtime.Hooks;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Properties;
import java.util.Random;
import java.util.Spliterator;
import java.util.random.RandomGenerator;
import java.util.stream.BaseStream;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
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

    @Replaces("java.util.Collection.parallelStream")
    public static Stream<?> parallelStream(Collection<?> items) {
        return StreamSupport.stream(items.spliterator(), true);
    }

    /** A stream of the real JDK would run on the real pool, so its source is given to a copy. */
    @Replaces({
        "java.util.stream.BaseStream.parallel",
        "java.util.stream.IntStream.parallel",
        "java.util.stream.LongStream.parallel",
        "java.util.stream.DoubleStream.parallel"
    })
    public static Object inParallel(Object receiver) {
        BaseStream<?, ?> stream = (BaseStream<?, ?>) receiver;
        if (!RealObjects.canChange(stream)) {
            return stream.parallel();
        }
        Spliterator<?> source = stream.spliterator();
        if (source.getClass().getName().contains("WrappingSpliterator")) {
            Hooks.unsupported("parallel() after other operations of a stream, where it could come first");
        }
        BaseStream<?, ?> copy;
        if (stream instanceof IntStream) {
            copy = StreamSupport.intStream((Spliterator.OfInt) source, true);
        } else if (stream instanceof LongStream) {
            copy = StreamSupport.longStream((Spliterator.OfLong) source, true);
        } else if (stream instanceof DoubleStream) {
            copy = StreamSupport.doubleStream((Spliterator.OfDouble) source, true);
        } else {
            copy = StreamSupport.stream(source, true);
        }
        return copy.onClose(stream::close);
    }

    @Replaces({"jdk.internal.access.JavaUtilCollectionAccess.listFromTrustedArrayNullsAllowed"})
    public static List<Object> listOf(@Nullable Object access, Object[] elements) {
        return Collections.unmodifiableList(Arrays.asList(elements));
    }

    @Replaces("java.lang.Throwable.printStackTrace")
    public static void printStackTrace(Throwable thrown, PrintStream out) {
        out.print(Stacks.text(thrown));
    }
}
