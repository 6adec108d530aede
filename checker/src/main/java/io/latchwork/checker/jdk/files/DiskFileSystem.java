package io.latchwork.checker.jdk.files;

import io.latchwork.checker.runtime.Strand;
import java.nio.file.FileStore;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.nio.file.WatchService;
import java.nio.file.attribute.UserPrincipalLookupService;
import java.nio.file.spi.FileSystemProvider;
import java.util.List;
import java.util.Set;

/** The file system of every {@link DiskPath}. It has no state: each call finds the disk of the caller's run. */
final class DiskFileSystem extends FileSystem {
    static final DiskFileSystem INSTANCE = new DiskFileSystem();

    private final FileSystemProvider provider = new DiskProvider();

    private DiskFileSystem() {}

    @Override
    public FileSystemProvider provider() {
        return provider;
    }

    @Override
    public void close() {
        throw new UnsupportedOperationException();
    }

    @Override
    public boolean isOpen() {
        return true;
    }

    @Override
    public boolean isReadOnly() {
        return false;
    }

    @Override
    public String getSeparator() {
        return ModelFile.separator;
    }

    @Override
    public Iterable<Path> getRootDirectories() {
        return List.of(DiskPath.of("/"));
    }

    /** Code asks for "posix" to learn whether a directory can be synced. */
    @Override
    public Set<String> supportedFileAttributeViews() {
        return Set.of("basic", "posix");
    }

    @Override
    public Path getPath(String first, String... more) {
        return DiskPath.of(first, more);
    }

    @Override
    public PathMatcher getPathMatcher(String syntaxAndPattern) {
        PathMatcher matcher = FileSystems.getDefault().getPathMatcher(syntaxAndPattern);
        return path -> matcher.matches(DiskPath.syntaxOf(path));
    }

    @Override
    public Iterable<FileStore> getFileStores() {
        throw Strand.current().unsupported("java.nio.file.FileStore");
    }

    @Override
    public UserPrincipalLookupService getUserPrincipalLookupService() {
        throw Strand.current().unsupported("the owners of files");
    }

    @Override
    public WatchService newWatchService() {
        throw Strand.current().unsupported("java.nio.file.WatchService");
    }
}
