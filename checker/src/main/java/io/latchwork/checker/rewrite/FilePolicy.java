package io.latchwork.checker.rewrite;

import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The part of {@link JdkPolicy} that keeps checked code on the simulated disk. The classes that name or hold a file have
 * stand-ins. {@code Files} stays real, since it only calls the provider of a path, and checked code gets no real path.
 */
final class FilePolicy {
    private static final String STAND_IN_PREFIX = "io/latchwork/checker/jdk/files/Model";

    private static final Set<String> STOOD_IN_FOR = Set.of(
            "java/io/File",
            "java/io/FileDescriptor",
            "java/io/FileFilter",
            "java/io/FileInputStream",
            "java/io/FileOutputStream",
            "java/io/FilenameFilter",
            "java/io/RandomAccessFile",
            "java/nio/channels/AsynchronousFileChannel",
            "java/nio/channels/FileChannel",
            "java/nio/channels/FileLock");

    private static final Pattern HARMLESS = Pattern.compile(String.join(
            "|",
            "java/nio/file/Files\\.(?!probeContentType).*",
            "java/nio/file/Path\\.(?!of$).*",
            "java/nio/file/(FileSystem|PathMatcher|DirectoryStream.*|(Simple)?FileVisitor|\\w*Option|FileVisitResult)\\..*",
            "java/nio/file/attribute/(BasicFileAttributes|FileTime|PosixFilePermissions?)\\..*",
            "java/nio/channels/(Channel|AsynchronousChannel|InterruptibleChannel|CompletionHandler)\\..*",
            "java/nio/channels/(Seekable|Readable|Writable|Gathering|Scattering)ByteChannel\\..*",
            "java/nio/channels/spi/AbstractInterruptibleChannel\\.(close|isOpen)"));

    private FilePolicy() {}

    static @Nullable String standInFor(String name) {
        return STOOD_IN_FOR.contains(name) ? STAND_IN_PREFIX + name.substring(name.lastIndexOf('/') + 1) : null;
    }

    /** Any name but a stand-in's is left as it is. */
    static String originalName(String name) {
        return !name.startsWith(STAND_IN_PREFIX)
                ? name
                : STOOD_IN_FOR.stream()
                        .filter(original -> name.equals(standInFor(original)))
                        .findFirst()
                        .orElse(name);
    }

    static boolean isHarmless(String owner, String method) {
        return owner.startsWith("java/nio/")
                && HARMLESS.matcher(owner + "." + method).matches();
    }
}
