package io.latchwork.checker.jdk.files;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import io.latchwork.checker.disk.Tree;
import io.latchwork.checker.jdk.Replaces;
import io.latchwork.checker.runtime.DiskSteps;
import io.latchwork.checker.runtime.Trace;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.ReadableByteChannel;
import java.nio.channels.SeekableByteChannel;
import java.nio.channels.WritableByteChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystem;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.attribute.FileAttribute;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The calls that would lead to the real disk, draw a random name, or hand checked code a stream of the real JDK. */
public final class FileCalls {
    private interface Creation {
        Path create(Path path) throws IOException;
    }

    private FileCalls() {}

    @Replaces({"java.nio.file.Path.of", "java.nio.file.Paths.get"})
    public static Path path(String first, String[] more) {
        return DiskPath.of(first, more);
    }

    @Replaces("java.nio.file.FileSystems.getDefault")
    public static FileSystem fileSystem() {
        return DiskFileSystem.INSTANCE;
    }

    @Replaces("java.nio.file.Path.toFile")
    public static Object toFile(Path path) {
        return ModelFile.of(path);
    }

    @Replaces("java.nio.file.Files.newByteChannel")
    public static SeekableByteChannel newByteChannel(Path path, OpenOption[] options) throws IOException {
        return ModelFileChannel.open(path, options);
    }

    @Replaces("java.nio.file.Files.newByteChannel")
    public static SeekableByteChannel newByteChannel(
            Path path, Set<? extends OpenOption> options, FileAttribute<?>[] attributes) throws IOException {
        return ModelFileChannel.open(path, options, attributes);
    }

    @Replaces("java.nio.file.Files.newInputStream")
    public static InputStream newInputStream(Path path, OpenOption[] options) throws IOException {
        return new ModelFileInputStream(OpenFile.open(path, Set.copyOf(List.of(options))), Memory.CHECKED);
    }

    @Replaces("java.nio.file.Files.newOutputStream")
    public static OutputStream newOutputStream(Path path, OpenOption[] options) throws IOException {
        Set<OpenOption> all =
                new HashSet<>(options.length == 0 ? List.of(CREATE, TRUNCATE_EXISTING) : List.of(options));
        all.add(WRITE);
        return new ModelFileOutputStream(OpenFile.open(path, all), Memory.CHECKED);
    }

    @Replaces("java.nio.channels.Channels.newInputStream")
    public static InputStream newInputStream(ReadableByteChannel channel) {
        return new ModelFileInputStream(ModelFileChannel.fileOf(channel), Memory.CHECKED);
    }

    @Replaces("java.nio.channels.Channels.newOutputStream")
    public static OutputStream newOutputStream(WritableByteChannel channel) {
        return new ModelFileOutputStream(ModelFileChannel.fileOf(channel), Memory.CHECKED);
    }

    // These four would take a fault for an answer, so they never meet one.

    @Replaces("java.nio.file.Files.exists")
    public static boolean exists(Path path, LinkOption @Nullable [] options) {
        return find(path) != null;
    }

    @Replaces("java.nio.file.Files.notExists")
    public static boolean notExists(Path path, LinkOption[] options) {
        return find(path) == null;
    }

    @Replaces("java.nio.file.Files.isDirectory")
    public static boolean isDirectory(Path path, LinkOption @Nullable [] options) {
        Integer node = find(path);
        return node != null && Tree.isDirectory(node);
    }

    @Replaces("java.nio.file.Files.isRegularFile")
    public static boolean isRegularFile(Path path, LinkOption @Nullable [] options) {
        Integer node = find(path);
        return node != null && !Tree.isDirectory(node);
    }

    @Replaces("java.nio.file.Files.createTempFile")
    public static Path createTempFile(@Nullable String prefix, @Nullable String suffix, FileAttribute<?>[] attributes)
            throws IOException {
        return createTempFile(DiskPath.of(""), prefix, suffix, attributes);
    }

    @Replaces("java.nio.file.Files.createTempFile")
    public static Path createTempFile(
            Path directory, @Nullable String prefix, @Nullable String suffix, FileAttribute<?> @Nullable [] attributes)
            throws IOException {
        return underFreeName(directory, prefix, Objects.requireNonNullElse(suffix, ".tmp"), Files::createFile);
    }

    @Replaces("java.nio.file.Files.createTempDirectory")
    public static Path createTempDirectory(@Nullable String prefix, FileAttribute<?>[] attributes) throws IOException {
        return createTempDirectory(DiskPath.of(""), prefix, attributes);
    }

    @Replaces("java.nio.file.Files.createTempDirectory")
    public static Path createTempDirectory(Path directory, @Nullable String prefix, FileAttribute<?>[] attributes)
            throws IOException {
        return underFreeName(directory, prefix, "", Files::createDirectory);
    }

    /** Without a disk, an initializer that looks for its settings or for a folder to work in finds none, and can make none. */
    static boolean isProbing() {
        return DiskSteps.mounted() == null && Trace.isInInitializer();
    }

    /** Null if the path leads nowhere. */
    static @Nullable Integer find(Path path) {
        if (isProbing()) {
            return null;
        }
        try {
            return Disk.current().names().find(DiskPath.placeOf(path));
        } catch (IOException e) {
            return null;
        }
    }

    private static Path underFreeName(Path directory, @Nullable String prefix, String suffix, Creation creation)
            throws IOException {
        for (int number = 1; ; number++) {
            try {
                return creation.create(directory.resolve(Objects.requireNonNullElse(prefix, "") + number + suffix));
            } catch (FileAlreadyExistsException ignored) {
                // The next number may be free.
            }
        }
    }
}
