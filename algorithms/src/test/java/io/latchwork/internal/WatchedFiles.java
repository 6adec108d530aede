package io.latchwork.internal;

import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.net.URI;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.AccessMode;
import java.nio.file.CopyOption;
import java.nio.file.DirectoryStream;
import java.nio.file.FileStore;
import java.nio.file.FileSystem;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.nio.file.WatchService;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.FileAttributeView;
import java.nio.file.attribute.FileStoreAttributeView;
import java.nio.file.attribute.UserPrincipalLookupService;
import java.nio.file.spi.FileSystemProvider;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutorService;

/** The real files, behind paths that note each step of a guard and let a test act or fail just before it. */
final class WatchedFiles extends FileSystemProvider {
    interface Hook {
        void before(String step) throws IOException;
    }

    /** Steps such as "open log", "lock log" and "write mark". */
    final List<String> steps = new ArrayList<>();

    Hook hook = step -> {};
    boolean posix = true;
    boolean hasViewOfMarks = true;
    boolean storeHasMarks = true;
    boolean lockedElsewhere;
    int openChannels;

    private final FileSystem system = new Views();

    Path watch(Path real) {
        return proxy(Path.class, new Watched(real));
    }

    void note(String step) throws IOException {
        steps.add(step);
        hook.before(step);
    }

    private final class Watched implements InvocationHandler {
        final Path real;

        Watched(Path real) {
            this.real = real;
        }

        @Override
        public Object invoke(Object proxy, Method method, Object[] arguments) throws Throwable {
            if (method.getName().equals("getFileSystem")) {
                return system;
            }
            Object result = arguments != null && arguments[0] instanceof Path other
                    ? forward(real, method, real(other))
                    : forward(real, method, arguments);
            return result instanceof Path path ? watch(path) : result;
        }
    }

    private static Path real(Path path) {
        return Proxy.isProxyClass(path.getClass()) ? ((Watched) Proxy.getInvocationHandler(path)).real : path;
    }

    private static <T> T proxy(Class<T> type, InvocationHandler handler) {
        return type.cast(Proxy.newProxyInstance(null, new Class<?>[] {type}, handler));
    }

    private static Object forward(Object target, Method method, Object... arguments) throws Throwable {
        try {
            return method.invoke(target, arguments);
        } catch (InvocationTargetException e) {
            throw e.getCause();
        }
    }

    @Override
    public AsynchronousFileChannel newAsynchronousFileChannel(
            Path path, Set<? extends OpenOption> options, ExecutorService pool, FileAttribute<?>... attributes)
            throws IOException {
        String name = path.getFileName().toString();
        note("open " + name);
        return new WatchedChannel(this, name, AsynchronousFileChannel.open(real(path), options, pool, attributes));
    }

    @Override
    public <V extends FileAttributeView> V getFileAttributeView(Path path, Class<V> type, LinkOption... options) {
        V marks = Files.getFileAttributeView(real(path), type, options);
        InvocationHandler noting = (proxy, method, arguments) -> {
            note(method.getName() + " mark");
            return forward(marks, method, arguments);
        };
        return hasViewOfMarks ? proxy(type, noting) : null;
    }

    @Override
    public void createDirectory(Path path, FileAttribute<?>... attributes) throws IOException {
        note("make " + path.getFileName());
        Files.createDirectory(real(path), attributes);
    }

    @Override
    public <A extends BasicFileAttributes> A readAttributes(Path path, Class<A> type, LinkOption... options)
            throws IOException {
        return Files.readAttributes(real(path), type, options);
    }

    @Override
    public void checkAccess(Path path, AccessMode... modes) throws IOException {
        real(path).getFileSystem().provider().checkAccess(real(path), modes);
    }

    @Override
    public FileStore getFileStore(Path path) {
        return new Store();
    }

    // Nothing below is used, except that a system names its provider and its views, and a store its views.
    // spotless:off
    private static UnsupportedOperationException unused() { return new UnsupportedOperationException(); }

    @Override public String getScheme() { throw unused(); }
    @Override public FileSystem newFileSystem(URI uri, Map<String, ?> settings) { throw unused(); }
    @Override public FileSystem getFileSystem(URI uri) { throw unused(); }
    @Override public Path getPath(URI uri) { throw unused(); }
    @Override public SeekableByteChannel newByteChannel(Path path, Set<? extends OpenOption> options, FileAttribute<?>... attributes) { throw unused(); }
    @Override public DirectoryStream<Path> newDirectoryStream(Path path, DirectoryStream.Filter<? super Path> filter) { throw unused(); }
    @Override public void delete(Path path) { throw unused(); }
    @Override public void copy(Path from, Path to, CopyOption... options) { throw unused(); }
    @Override public void move(Path from, Path to, CopyOption... options) { throw unused(); }
    @Override public boolean isSameFile(Path path, Path other) { throw unused(); }
    @Override public boolean isHidden(Path path) { throw unused(); }
    @Override public Map<String, Object> readAttributes(Path path, String names, LinkOption... options) { throw unused(); }
    @Override public void setAttribute(Path path, String name, Object value, LinkOption... options) { throw unused(); }

    private final class Views extends FileSystem {
        @Override public FileSystemProvider provider() { return WatchedFiles.this; }
        @Override public Set<String> supportedFileAttributeViews() { return Set.of(posix ? "posix" : "dos"); }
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
    }

    private final class Store extends FileStore {
        @Override public boolean supportsFileAttributeView(Class<? extends FileAttributeView> type) { return storeHasMarks; }
        @Override public boolean supportsFileAttributeView(String name) { throw unused(); }
        @Override public String name() { throw unused(); }
        @Override public String type() { throw unused(); }
        @Override public boolean isReadOnly() { throw unused(); }
        @Override public long getTotalSpace() { throw unused(); }
        @Override public long getUsableSpace() { throw unused(); }
        @Override public long getUnallocatedSpace() { throw unused(); }
        @Override public <V extends FileStoreAttributeView> V getFileStoreAttributeView(Class<V> type) { throw unused(); }
        @Override public Object getAttribute(String name) { throw unused(); }
    }
    // spotless:on
}
