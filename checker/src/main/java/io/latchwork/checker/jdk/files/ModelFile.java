package io.latchwork.checker.jdk.files;

import io.latchwork.checker.jdk.LentArrays;
import java.io.File;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Stands in for {@link File}. The real one is asked only about the syntax of names. */
@SuppressWarnings("ConstantField") // the names are the JDK's
public class ModelFile implements Comparable<ModelFile> {
    public static final char separatorChar = File.separatorChar;
    public static final String separator = File.separator;
    public static final char pathSeparatorChar = File.pathSeparatorChar;
    public static final String pathSeparator = File.pathSeparator;

    private interface Attempt {
        void run() throws IOException;
    }

    private final File name;

    public ModelFile(String path) {
        name = new File(path);
    }

    public ModelFile(@Nullable String parent, String child) {
        name = new File(parent, child);
    }

    public ModelFile(@Nullable ModelFile parent, String child) {
        name = new File(parent == null ? null : parent.name, child);
    }

    public static ModelFile createTempFile(String prefix, @Nullable String suffix) throws IOException {
        return createTempFile(prefix, suffix, null);
    }

    public static ModelFile createTempFile(String prefix, @Nullable String suffix, @Nullable ModelFile directory)
            throws IOException {
        return of(FileCalls.createTempFile(
                directory == null ? DiskPath.of("") : directory.toPath(), prefix, suffix, null));
    }

    static ModelFile of(Path path) {
        return new ModelFile(path.toString());
    }

    public String getName() {
        return name.getName();
    }

    public @Nullable String getParent() {
        return name.getParent();
    }

    public @Nullable ModelFile getParentFile() {
        return name.getParent() == null ? null : new ModelFile(name.getParent());
    }

    public String getPath() {
        return name.getPath();
    }

    public Path toPath() {
        return DiskPath.of(name.getPath());
    }

    public boolean isAbsolute() {
        return toPath().isAbsolute();
    }

    public String getAbsolutePath() {
        return toPath().toAbsolutePath().toString();
    }

    public ModelFile getAbsoluteFile() {
        return of(toPath().toAbsolutePath());
    }

    public String getCanonicalPath() {
        return getCanonicalFile().getPath();
    }

    public ModelFile getCanonicalFile() {
        return of(toPath().toAbsolutePath().normalize());
    }

    public boolean exists() {
        return FileCalls.exists(toPath(), null);
    }

    public boolean canRead() {
        return exists();
    }

    public boolean canWrite() {
        return exists();
    }

    public boolean isDirectory() {
        return FileCalls.isDirectory(toPath(), null);
    }

    public boolean isFile() {
        return FileCalls.isRegularFile(toPath(), null);
    }

    public long length() {
        Integer node = FileCalls.find(toPath());
        return node == null ? 0 : Disk.current().contents(node).length();
    }

    public long lastModified() {
        return exists() ? DiskAttributes.TIME.toMillis() : 0;
    }

    public boolean createNewFile() throws IOException {
        try {
            Files.createFile(toPath());
            return true;
        } catch (FileAlreadyExistsException e) {
            return false;
        } catch (IOException e) {
            throw new IOException(OpenFile.reasonOf(e), e);
        }
    }

    public boolean delete() {
        return succeeds(() -> Files.delete(toPath()));
    }

    /** The process never gets to exit. */
    public void deleteOnExit() {}

    public boolean mkdir() {
        return succeeds(() -> Files.createDirectory(toPath()));
    }

    public boolean mkdirs() {
        if (FileCalls.isProbing()) {
            return false;
        }
        return !exists() && succeeds(() -> Files.createDirectories(toPath()));
    }

    public boolean renameTo(ModelFile target) {
        return succeeds(() -> Files.move(toPath(), target.toPath(), StandardCopyOption.ATOMIC_MOVE));
    }

    public String @Nullable [] list() {
        return list(null);
    }

    public String @Nullable [] list(@Nullable ModelFilenameFilter filter) {
        Stream<String> names = names(filter);
        return names == null ? null : made(names, String[]::new);
    }

    public ModelFile @Nullable [] listFiles() {
        return listFiles((ModelFilenameFilter) null);
    }

    public ModelFile @Nullable [] listFiles(@Nullable ModelFilenameFilter filter) {
        Stream<String> names = names(filter);
        return names == null ? null : made(names.map(child -> new ModelFile(this, child)), ModelFile[]::new);
    }

    public ModelFile @Nullable [] listFiles(@Nullable ModelFileFilter filter) {
        return listFiles((directory, child) -> filter == null || filter.accept(new ModelFile(directory, child)));
    }

    @Override
    public int compareTo(ModelFile other) {
        return name.compareTo(other.name);
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof ModelFile file && name.equals(file.name);
    }

    @Override
    public int hashCode() {
        return name.hashCode();
    }

    @Override
    public String toString() {
        return name.getPath();
    }

    private @Nullable Stream<String> names(@Nullable ModelFilenameFilter filter) {
        try {
            return DiskProvider.list(toPath()).stream().filter(child -> filter == null || filter.accept(this, child));
        } catch (IOException e) {
            return null;
        }
    }

    private static <T> T[] made(Stream<T> items, IntFunction<T[]> arrays) {
        T[] array = items.toArray(arrays);
        LentArrays.made(array, null, null);
        return array;
    }

    private static boolean succeeds(Attempt attempt) {
        try {
            attempt.run();
            return true;
        } catch (IOException e) {
            return false;
        }
    }
}
