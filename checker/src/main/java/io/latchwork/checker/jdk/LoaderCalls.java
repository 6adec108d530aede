package io.latchwork.checker.jdk;

import io.latchwork.checker.program.CheckedClass;
import io.latchwork.checker.program.Program;
import io.latchwork.checker.runtime.Hooks;
import io.latchwork.checker.runtime.Strand;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandles.Lookup;
import java.net.URL;
import java.net.URLConnection;
import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.Enumeration;
import java.util.LinkedHashSet;
import java.util.ServiceConfigurationError;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** To checked code, the checker's loader is the system class loader, and classes have their original names. */
public final class LoaderCalls {
    static final String OTHER_CONTEXT = "context class loaders";

    private static final String LOADER = "java.lang.ClassLoader.";

    private LoaderCalls() {}

    @Replaces(LOADER + "getSystemClassLoader")
    public static ClassLoader loader() {
        return Strand.current().program().loader();
    }

    /** Stands for {@code Thread.currentThread().getContextClassLoader()}, which seldom depends on the thread. */
    public static @Nullable ClassLoader contextLoader() {
        return Hooks.isAskedFor(OTHER_CONTEXT) ? ModelThread.currentThread().getContextClassLoader() : loader();
    }

    @Replaces("java.lang.Class.getClassLoader")
    public static @Nullable ClassLoader loaderOf(Class<?> type) {
        return type.getName().equals(Strand.current().program().originalName(type)) || type.isHidden()
                ? type.getClassLoader()
                : null;
    }

    @Replaces(LOADER + "getParent")
    public static @Nullable ClassLoader parentOf(ClassLoader loader) {
        return loader == loader() ? ClassLoader.getPlatformClassLoader() : loader.getParent();
    }

    @Replaces("java.lang.Class.forName")
    public static Class<?> forName(String name) throws ClassNotFoundException {
        return forName(name, true, loader());
    }

    @Replaces("java.lang.Class.forName")
    public static Class<?> forName(String name, boolean initialize, @Nullable ClassLoader loader)
            throws ClassNotFoundException {
        Program program = Strand.current().program();
        // Another loader says only whether there is such a class. Its own version would not be rewritten.
        Class<?> type = program.classNamed(
                loader == program.loader() ? name : program.originalName(Class.forName(name, false, loader)));
        return initialize ? initialized(type) : type;
    }

    @Replaces(LOADER + "loadClass")
    public static Class<?> loadClass(ClassLoader loader, String name) throws ClassNotFoundException {
        Program program = Strand.current().program();
        return program.classNamed(loader == program.loader() ? name : program.originalName(loader.loadClass(name)));
    }

    @Replaces("java.lang.invoke.MethodHandles$Lookup.findClass")
    public static Class<?> findClass(Lookup lookup, String name) throws ClassNotFoundException {
        return forName(name, false, loader());
    }

    @Replaces(LOADER + "getSystemResource")
    public static @Nullable URL resource(String name) {
        return loader().getResource(name);
    }

    @Replaces(LOADER + "getSystemResources")
    public static Enumeration<URL> resources(String name) throws IOException {
        return loader().getResources(name);
    }

    @Replaces(LOADER + "getSystemResourceAsStream")
    public static @Nullable InputStream resourceAsStream(String name) throws IOException {
        return resourceAsStream(loader(), name);
    }

    /** The stream is in memory, since an execution can be dropped before it closes a file. */
    @Replaces(LOADER + "getResourceAsStream")
    public static @Nullable InputStream resourceAsStream(ClassLoader loader, String name) throws IOException {
        URL url = loader.getResource(name);
        return url == null ? null : open(url);
    }

    @Replaces("java.lang.Class.getResourceAsStream")
    public static @Nullable InputStream resourceAsStream(Class<?> type, String name) throws IOException {
        URL url = type.getResource(name);
        return url == null ? null : open(url);
    }

    @Replaces("java.net.URL.openStream")
    public static InputStream open(URL url) throws IOException {
        return open(connect(url));
    }

    @Replaces("java.net.URLConnection.getInputStream")
    public static InputStream open(URLConnection connection) throws IOException {
        connection.setUseCaches(false);
        try (InputStream in = connection.getInputStream()) {
            return new ByteArrayInputStream(in.readAllBytes());
        }
    }

    @Replaces("java.net.URL.openConnection")
    public static URLConnection connect(URL url) throws IOException {
        if (!url.toString().matches("((jar:)?file|jrt):/([^/]|//).*")) {
            throw Strand.current().unsupported("opening a URL that is not on the class path");
        }
        return url.openConnection();
    }

    /** The classes that the class path lists for the service. */
    public static String[] providersOf(Class<?> service) {
        Set<String> names = new LinkedHashSet<>();
        try {
            for (URL list : Collections.list(resources("META-INF/services/" + Texts.className(service)))) {
                new String(open(list).readAllBytes(), StandardCharsets.UTF_8)
                        .lines()
                        .map(line -> line.replaceFirst("#.*", "").strip())
                        .filter(name -> !name.isEmpty())
                        .forEach(names::add);
            }
        } catch (IOException e) {
            throw new ServiceConfigurationError("cannot read the providers of " + service.getName(), e);
        }
        return names.toArray(String[]::new);
    }

    static Class<?> initialized(Class<?> type) {
        CheckedClass checked = Strand.current().program().describe(type);
        if (checked != null) {
            Hooks.initialize(checked.id());
        }
        return type;
    }
}
