package io.latchwork.checker.jdk.files;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import io.latchwork.checker.disk.DiskCall;
import io.latchwork.checker.disk.Tree;
import io.latchwork.checker.runtime.Strand;
import java.io.IOException;
import java.net.URI;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.AccessMode;
import java.nio.file.CopyOption;
import java.nio.file.DirectoryStream;
import java.nio.file.FileStore;
import java.nio.file.FileSystem;
import java.nio.file.LinkOption;
import java.nio.file.NotDirectoryException;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.FileAttributeView;
import java.nio.file.attribute.UserDefinedFileAttributeView;
import java.nio.file.spi.FileSystemProvider;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the real {@link java.nio.file.Files} calls for a {@link DiskPath}. */
final class DiskProvider extends FileSystemProvider {
    private record Listing(List<Path> paths) implements DirectoryStream<Path> {
        @Override
        public Iterator<Path> iterator() {
            return paths.iterator();
        }

        @Override
        public void close() {}
    }

    /** The names in a directory, last first: no order is promised, and code that needs them sorted has to sort them. */
    static List<String> list(Path directory) throws IOException {
        Disk disk = Disk.current();
        Tree names = disk.names();
        int node = names.find(DiskPath.placeOf(directory));
        if (!Tree.isDirectory(node)) {
            throw new NotDirectoryException(directory.toString());
        }
        disk.mayFail("listing", directory.toString());
        List<String> children = new ArrayList<>();
        names.list(node).keySet().forEach(name -> children.add(0, name));
        return children;
    }

    @Override
    public SeekableByteChannel newByteChannel(
            Path path, Set<? extends OpenOption> options, FileAttribute<?>... attributes) throws IOException {
        return new ModelFileChannel(OpenFile.open(path, options), Memory.PRIVATE);
    }

    @Override
    public DirectoryStream<Path> newDirectoryStream(Path directory, DirectoryStream.Filter<? super Path> filter)
            throws IOException {
        List<Path> paths = new ArrayList<>();
        for (String name : list(directory)) {
            if (filter.accept(directory.resolve(name))) {
                paths.add(directory.resolve(name));
            }
        }
        return new Listing(List.copyOf(paths));
    }

    @Override
    public void createDirectory(Path directory, FileAttribute<?>... attributes) throws IOException {
        Tree.Place place = DiskPath.placeOf(directory);
        Disk.current().change(new DiskCall.Create(place, true), "creation", place);
    }

    @Override
    public void createLink(Path link, Path existing) throws IOException {
        Tree.Place place = DiskPath.placeOf(existing);
        Disk.current().change(new DiskCall.Rename(place, DiskPath.placeOf(link), false, true), "linking", place);
    }

    @Override
    public void createSymbolicLink(Path link, Path target, FileAttribute<?>... attributes) {
        throw Strand.current().unsupported("symbolic links");
    }

    @Override
    public void delete(Path path) throws IOException {
        Tree.Place place = DiskPath.placeOf(path);
        Disk.current().change(new DiskCall.Delete(place), "deletion", place);
    }

    @Override
    public void copy(Path source, Path target, CopyOption... options) throws IOException {
        OpenFile from = OpenFile.open(source, Set.of(READ));
        if (!makeRoom(from.node, target, options)) {
            return;
        }
        if (Tree.isDirectory(from.node)) {
            createDirectory(target);
        } else {
            OpenFile.open(target, Set.of(WRITE, CREATE_NEW)).writeFully(from.read(0, Integer.MAX_VALUE));
        }
    }

    /** Without {@code ATOMIC_MOVE} the JDK deletes the target first, and a crash can come in between. */
    @Override
    public void move(Path source, Path target, CopyOption... options) throws IOException {
        Disk disk = Disk.current();
        Tree.Place from = DiskPath.placeOf(source);
        boolean atomic = List.of(options).contains(ATOMIC_MOVE);
        if (atomic || makeRoom(disk.names().find(from), target, options)) {
            boolean replaces = atomic || List.of(options).contains(REPLACE_EXISTING);
            disk.change(new DiskCall.Rename(from, DiskPath.placeOf(target), replaces, false), "renaming", from);
        }
    }

    /** Deletes a target that is to be replaced. Returns false if that is the source itself. */
    private boolean makeRoom(int source, Path target, CopyOption... options) throws IOException {
        Integer old = FileCalls.find(target);
        if (old != null && old != source && List.of(options).contains(REPLACE_EXISTING)) {
            delete(target);
        }
        return old == null || old != source;
    }

    @Override
    public boolean isSameFile(Path a, Path b) throws IOException {
        Tree names = Disk.current().names();
        return a.equals(b) || names.find(DiskPath.placeOf(a)) == names.find(DiskPath.placeOf(b));
    }

    @Override
    public boolean isHidden(Path path) {
        return String.valueOf(path.getFileName()).startsWith(".");
    }

    @Override
    public void checkAccess(Path path, AccessMode... modes) throws IOException {
        Disk.current().names().find(DiskPath.placeOf(path));
    }

    @Override
    public <A extends BasicFileAttributes> A readAttributes(Path path, Class<A> type, LinkOption... options)
            throws IOException {
        if (type != BasicFileAttributes.class) {
            throw Strand.current().unsupported(type.getName());
        }
        Disk disk = Disk.current();
        int node = disk.names().find(DiskPath.placeOf(path));
        disk.mayFail("measuring", path.toString());
        return type.cast(new DiskAttributes(node, disk.contents(node).length()));
    }

    /** The disk is of a kind that has no extended attributes. */
    @Override
    public <V extends FileAttributeView> @Nullable V getFileAttributeView(
            Path path, Class<V> type, LinkOption... options) {
        if (type != UserDefinedFileAttributeView.class) {
            throw Strand.current().unsupported(type.getName());
        }
        return null;
    }

    @Override
    public Map<String, Object> readAttributes(Path path, String attributes, LinkOption... options) {
        throw Strand.current().unsupported("the attributes " + attributes + " of a file");
    }

    @Override
    public void setAttribute(Path path, String attribute, Object value, LinkOption... options) {
        throw Strand.current().unsupported("the attribute " + attribute + " of a file");
    }

    @Override
    public FileStore getFileStore(Path path) {
        throw Strand.current().unsupported("java.nio.file.FileStore");
    }

    @Override
    public String getScheme() {
        return "file";
    }

    @Override
    public FileSystem newFileSystem(URI uri, Map<String, ?> environment) {
        return getFileSystem(uri);
    }

    @Override
    public FileSystem getFileSystem(URI uri) {
        throw Strand.current().unsupported("other file systems");
    }

    @Override
    public Path getPath(URI uri) {
        throw Strand.current().unsupported("paths from URIs");
    }
}
