package io.latchwork.checker.substitute;

import io.latchwork.checker.jdk.RealObjects;
import io.latchwork.checker.jdk.Replaces;
import io.latchwork.checker.jdk.Stacks;
import io.latchwork.checker.runtime.Hooks;
import java.io.BufferedReader;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStreamWriter;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.OpenOption;
import java.nio.file.Path;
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
    private CheckedCalls() {}

    @Replaces("java.lang.System.getProperties")
    public static Properties properties() {
        return SystemView.INSTANCE;
    }

    @Replaces("java.nio.file.Files.newBufferedReader")
    public static BufferedReader newBufferedReader(Path path) throws IOException {
        return newBufferedReader(path, StandardCharsets.UTF_8);
    }

    @Replaces("java.nio.file.Files.newBufferedReader")
    public static BufferedReader newBufferedReader(Path path, Charset charset) throws IOException {
        return new BufferedReader(new InputStreamReader(Files.newInputStream(path), charset.newDecoder()));
    }

    @Replaces("java.nio.file.Files.newBufferedWriter")
    public static BufferedWriter newBufferedWriter(Path path, OpenOption[] options) throws IOException {
        return newBufferedWriter(path, StandardCharsets.UTF_8, options);
    }

    @Replaces("java.nio.file.Files.newBufferedWriter")
    public static BufferedWriter newBufferedWriter(Path path, Charset charset, OpenOption[] options)
            throws IOException {
        return new BufferedWriter(new OutputStreamWriter(Files.newOutputStream(path, options), charset.newEncoder()));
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
