package io.latchwork.kit;

import java.io.File;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Loads one build of the library, and its own copy of the checks so that they use that build. The test tools and the
 * model checker know nothing of the library, so they stay with the JVM's loader, compiled and warm.
 */
final class LibraryLoader extends URLClassLoader {
    private static final Pattern RELOADED = Pattern.compile("io\\.latchwork\\.(?!kit\\.|checker\\.).*");

    /** The JVM's class path, which has no library on it. */
    private static final String CLASS_PATH = System.getProperty("java.class.path");

    private static final List<Path> FOLDERS = Pattern.compile(File.pathSeparator)
            .splitAsStream(CLASS_PATH)
            .map(Path::of)
            .filter(Files::isDirectory)
            .toList();

    final Path library;
    final long version;

    LibraryLoader(Path library, long version) throws MalformedURLException {
        super(new URL[] {library.toUri().toURL()}, LibraryLoader.class.getClassLoader());
        this.library = library;
        this.version = version;
        for (Path folder : FOLDERS) {
            addURL(folder.toUri().toURL());
        }
    }

    /** Returns the class path on which another JVM would see the same classes. */
    String classPath() {
        return library + File.pathSeparator + CLASS_PATH;
    }

    @Override
    protected synchronized Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        if (!RELOADED.matcher(name).matches()) {
            return super.loadClass(name, resolve);
        }
        Class<?> loaded = findLoadedClass(name);
        return loaded != null ? loaded : findClass(name);
    }
}
