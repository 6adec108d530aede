package io.latchwork.checker.jdk.files;

import io.latchwork.checker.disk.Tree;
import io.latchwork.checker.runtime.Strand;
import java.io.IOException;
import java.net.URI;
import java.nio.file.FileSystem;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.ProviderMismatchException;
import java.nio.file.WatchEvent;
import java.nio.file.WatchKey;
import java.nio.file.WatchService;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A path on the simulated disk. The real path is asked only about syntax, and checked code never gets hold of it. */
record DiskPath(Path syntax) implements Path {
    private static final Path WORKING_DIRECTORY = Path.of("/", Tree.WORKING_DIRECTORY);

    static DiskPath of(String first, String... more) {
        return new DiskPath(Path.of(first, more));
    }

    static Tree.Place placeOf(Path path) {
        List<String> names = new ArrayList<>();
        WORKING_DIRECTORY.resolve(syntaxOf(path)).normalize().forEach(name -> names.add(name.toString()));
        if (!names.isEmpty() && !names.get(0).equals(Tree.WORKING_DIRECTORY)) {
            throw Strand.current()
                    .unsupported("the path " + path + ", which is outside the simulated disk; use a relative one");
        }
        return new Tree.Place(List.copyOf(names), path.toString().isEmpty() ? "." : path.toString());
    }

    static Path syntaxOf(Path path) {
        if (path instanceof DiskPath simulated) {
            return simulated.syntax;
        }
        throw path == null ? new NullPointerException() : new ProviderMismatchException();
    }

    @Override
    public FileSystem getFileSystem() {
        return DiskFileSystem.INSTANCE;
    }

    @Override
    public boolean isAbsolute() {
        return syntax.getRoot() != null;
    }

    @Override
    public @Nullable Path getRoot() {
        return wrap(syntax.getRoot());
    }

    @Override
    public @Nullable Path getFileName() {
        return wrap(syntax.getFileName());
    }

    @Override
    public @Nullable Path getParent() {
        return wrap(syntax.getParent());
    }

    @Override
    public int getNameCount() {
        return syntax.getNameCount();
    }

    @Override
    public Path getName(int index) {
        return new DiskPath(syntax.getName(index));
    }

    @Override
    public Path subpath(int from, int to) {
        return new DiskPath(syntax.subpath(from, to));
    }

    @Override
    public boolean startsWith(Path other) {
        return syntax.startsWith(syntaxOf(other));
    }

    @Override
    public boolean endsWith(Path other) {
        return syntax.endsWith(syntaxOf(other));
    }

    @Override
    public Path normalize() {
        return new DiskPath(syntax.normalize());
    }

    @Override
    public Path resolve(Path other) {
        return new DiskPath(syntax.resolve(syntaxOf(other)));
    }

    @Override
    public Path relativize(Path other) {
        return new DiskPath(syntax.relativize(syntaxOf(other)));
    }

    @Override
    public Path toAbsolutePath() {
        return new DiskPath(WORKING_DIRECTORY.resolve(syntax));
    }

    @Override
    public Path toRealPath(LinkOption... options) throws IOException {
        Disk.current().names().find(placeOf(this));
        return toAbsolutePath().normalize();
    }

    @Override
    public URI toUri() {
        throw Strand.current().unsupported("java.nio.file.Path.toUri");
    }

    @Override
    public WatchKey register(WatchService watcher, WatchEvent.Kind<?>[] events, WatchEvent.Modifier... modifiers) {
        throw Strand.current().unsupported("java.nio.file.Path.register");
    }

    @Override
    public int compareTo(Path other) {
        return syntax.compareTo(syntaxOf(other));
    }

    @Override
    public String toString() {
        return syntax.toString();
    }

    private static @Nullable Path wrap(@Nullable Path syntax) {
        return syntax == null ? null : new DiskPath(syntax);
    }
}
