package io.latchwork.checker.realjvm;

import io.latchwork.checker.Checker;
import io.latchwork.checker.Javac;
import java.io.IOException;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Generated programs, compiled together. */
final class Programs implements AutoCloseable {
    static final long SEED = Long.getLong("latchwork.seed", 1);

    private final Path directory;
    private final URLClassLoader loader;

    /** Takes sources by class name. */
    Programs(Path directory, Map<String, String> sources) throws IOException {
        this.directory = directory;
        try (URLClassLoader alone = Javac.compile(directory, sources)) {
            loader = new URLClassLoader(alone.getURLs(), Program.class.getClassLoader());
        }
    }

    static int howMany(int usually, int deep) {
        return Integer.getInteger("latchwork.programs", Boolean.getBoolean("latchwork.deep") ? deep : usually);
    }

    Program instantiate(String name) throws ReflectiveOperationException {
        return loader.loadClass(name)
                .asSubclass(Program.class)
                .getConstructor(String[].class)
                .newInstance((Object) new String[0]);
    }

    Checker checker(String name, Program.Question question, List<String> details) {
        return Checker.of(loader, name)
                .arguments(Stream.concat(Stream.of(question.name()), details.stream())
                        .toArray(String[]::new))
                .saveIn(directory);
    }

    @Override
    public void close() throws IOException {
        loader.close();
    }
}
