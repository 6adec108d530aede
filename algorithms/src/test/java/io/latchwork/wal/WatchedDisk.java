package io.latchwork.wal;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.testing.SyncOnlyChannel;
import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.net.URI;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.AccessMode;
import java.nio.file.CopyOption;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileStore;
import java.nio.file.FileSystem;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.nio.file.WatchService;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.FileAttributeView;
import java.nio.file.attribute.UserPrincipalLookupService;
import java.nio.file.spi.FileSystemProvider;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutorService;

/**
 * A view of real files that shows a test each call on them, such as {@code sync 0.control} or {@code move 3.wal}. The
 * test may throw in its place, or let another thread act at that moment. Reads and writes are not shown, and a sync
 * does nothing more. Each directory above the log's is called {@code parent}.
 */
final class WatchedDisk extends FileSystemProvider {
    /** Runs before a call. A close is shown afterwards, since one that fails lets go all the same. */
    interface Watcher {
        void see(String call) throws Exception;
    }

    private static final int ENDLESS = 2000;
    private static final Path DESCRIPTORS = Path.of("/proc/self/fd");

    /** The log's directory, which is called {@code log} and does not exist yet, without the watching. */
    final Path real;
    /** The same with it. */
    final Path directory;
    /** What the library is told that it may not do in the directory above, if anything. */
    AccessMode deniedInParent;

    private final FileSystem system = new WatchedSystem();
    private final List<String> calls = new ArrayList<>();
    private volatile Watcher watcher = call -> {};

    WatchedDisk(Path scratch) throws IOException {
        real = scratch.toRealPath().resolve("log");
        directory = watched(real);
    }

    static String nameOf(Path file) {
        return String.valueOf(file.getFileName()).replaceFirst("^0{15}", "");
    }

    void watch(Watcher next) {
        watcher = next;
    }

    /** Watches only the next call of this name. */
    void at(String wanted, Watcher once) {
        watch(call -> {
            if (call.equals(wanted)) {
                watch(later -> {});
                once.see(call);
            }
        });
    }

    void failAt(String wanted) {
        at(wanted, call -> {
            throw new IOException("planted at " + call);
        });
    }

    /** Returns the calls that match and were made since this was last asked. */
    synchronized List<String> calls(String pattern) {
        List<String> matching =
                calls.stream().filter(call -> call.matches(pattern)).toList();
        calls.clear();
        return matching;
    }

    /** Returns the log's files for which this process has a descriptor, or none if the system does not say. */
    List<Path> openFiles() throws IOException {
        List<Path> open = new ArrayList<>();
        for (Path descriptor : Files.isDirectory(DESCRIPTORS) ? Logs.files(DESCRIPTORS) : List.<Path>of()) {
            try {
                open.add(Files.readSymbolicLink(descriptor));
            } catch (NoSuchFileException closedMeanwhile) {
                // Such as the one that listed them.
            }
        }
        open.removeIf(file -> !file.startsWith(real));
        return open;
    }

    void assertNothingIsOpen() throws IOException {
        assertEquals(List.of(), openFiles(), "left open");
    }

    private Path show(String verb, Path file) throws IOException {
        Path path = real(file);
        String call = verb + " " + (real.getParent().startsWith(path) ? "parent" : nameOf(path));
        synchronized (this) {
            calls.add(call);
            assertTrue(calls.size() < ENDLESS, "the calls on files do not end: " + call);
        }
        try {
            watcher.see(call);
        } catch (IOException | RuntimeException e) {
            throw e;
        } catch (Exception e) {
            throw new AssertionError(e);
        }
        return path;
    }

    private Path watched(Path path) {
        return (Path) Proxy.newProxyInstance(
                WatchedDisk.class.getClassLoader(), new Class<?>[] {Path.class}, new WatchedPath(path));
    }

    private static Path real(Path path) {
        return Proxy.isProxyClass(path.getClass()) ? ((WatchedPath) Proxy.getInvocationHandler(path)).path : path;
    }

    @Override
    public AsynchronousFileChannel newAsynchronousFileChannel(
            Path path, Set<? extends OpenOption> options, ExecutorService executor, FileAttribute<?>... attributes)
            throws IOException {
        return new WatchedChannel(path, AsynchronousFileChannel.open(show("open", path), options, executor));
    }

    @Override
    public SeekableByteChannel newByteChannel(
            Path path, Set<? extends OpenOption> options, FileAttribute<?>... attributes) throws IOException {
        return Files.newByteChannel(show("create", path), options);
    }

    @Override
    @SuppressWarnings("StreamResourceLeak") // the caller closes it
    public DirectoryStream<Path> newDirectoryStream(Path path, DirectoryStream.Filter<? super Path> filter)
            throws IOException {
        DirectoryStream<Path> files = Files.newDirectoryStream(real(path), filter);
        return new DirectoryStream<>() {
            @Override
            public Iterator<Path> iterator() {
                try {
                    show("list", path);
                } catch (IOException e) {
                    throw new DirectoryIteratorException(e);
                }
                return files.iterator();
            }

            @Override
            public void close() throws IOException {
                files.close();
            }
        };
    }

    @Override
    public void createDirectory(Path path, FileAttribute<?>... attributes) throws IOException {
        Files.createDirectory(real(path));
    }

    @Override
    public void delete(Path path) throws IOException {
        Files.delete(show("delete", path));
    }

    @Override
    public void move(Path from, Path to, CopyOption... options) throws IOException {
        Files.move(show("move", from), real(to), options);
    }

    @Override
    public <A extends BasicFileAttributes> A readAttributes(Path path, Class<A> type, LinkOption... options)
            throws IOException {
        return Files.readAttributes(show("measure", path), type, options);
    }

    @Override
    public void checkAccess(Path path, AccessMode... modes) throws IOException {
        if (real(path).equals(real.getParent()) && Arrays.asList(modes).contains(deniedInParent)) {
            throw new AccessDeniedException(path.toString());
        }
        real.getFileSystem().provider().checkAccess(real(path), modes);
    }

    /** This disk has no extended attributes. */
    @Override
    public <V extends FileAttributeView> V getFileAttributeView(Path path, Class<V> type, LinkOption... options) {
        return null;
    }

    // spotless:off
    @Override public Map<String, Object> readAttributes(Path path, String names, LinkOption... options) { throw unused(); }
    @Override public void setAttribute(Path path, String name, Object value, LinkOption... options) { throw unused(); }
    @Override public void copy(Path from, Path to, CopyOption... options) { throw unused(); }
    @Override public boolean isSameFile(Path one, Path other) { throw unused(); }
    @Override public boolean isHidden(Path path) { throw unused(); }
    @Override public FileStore getFileStore(Path path) { throw unused(); }
    @Override public String getScheme() { throw unused(); }
    @Override public FileSystem newFileSystem(URI uri, Map<String, ?> settings) { throw unused(); }
    @Override public FileSystem getFileSystem(URI uri) { throw unused(); }
    @Override public Path getPath(URI uri) { throw unused(); }
    // spotless:on

    private static UnsupportedOperationException unused() {
        return new UnsupportedOperationException("the log has not needed this so far");
    }

    private final class WatchedPath implements InvocationHandler {
        private final Path path;

        WatchedPath(Path path) {
            this.path = path;
        }

        @Override
        public Object invoke(Object proxy, Method method, Object[] arguments) throws Throwable {
            if (method.getName().equals("getFileSystem")) {
                return system;
            }
            if (method.getName().equals("toFile")) { // the only sign of an open through java.io
                try {
                    return show("stream", path).toFile();
                } catch (IOException e) {
                    return real.toFile(); // a directory, which java.io refuses to open
                }
            }
            if (arguments != null && arguments[0] instanceof Path other) {
                arguments[0] = real(other);
            }
            try {
                Object result = method.invoke(path, arguments);
                return result instanceof Path other ? watched(other) : result;
            } catch (InvocationTargetException e) {
                throw e.getCause();
            }
        }
    }

    private final class WatchedChannel extends SyncOnlyChannel {
        private final Path path;

        WatchedChannel(Path path, AsynchronousFileChannel channel) {
            super(channel);
            this.path = path;
        }

        @Override
        public void force(boolean timestampsToo) throws IOException {
            assertTrue(isOpen(), "a closed file is synced");
            show("sync", path);
        }

        @Override
        public void close() throws IOException {
            super.close();
            show("close", path);
        }
    }

    private final class WatchedSystem extends FileSystem {
        // spotless:off
        @Override public FileSystemProvider provider() { return WatchedDisk.this; }
        @Override public Set<String> supportedFileAttributeViews() { return real.getFileSystem().supportedFileAttributeViews(); }
        @Override public void close() { throw unused(); }
        @Override public boolean isOpen() { throw unused(); }
        @Override public boolean isReadOnly() { throw unused(); }
        @Override public String getSeparator() { throw unused(); }
        @Override public Iterable<Path> getRootDirectories() { throw unused(); }
        @Override public Iterable<FileStore> getFileStores() { throw unused(); }
        @Override public Path getPath(String first, String... more) { throw unused(); }
        @Override public PathMatcher getPathMatcher(String pattern) { throw unused(); }
        @Override public UserPrincipalLookupService getUserPrincipalLookupService() { throw unused(); }
        @Override public WatchService newWatchService() { throw unused(); }
        // spotless:on
    }
}
