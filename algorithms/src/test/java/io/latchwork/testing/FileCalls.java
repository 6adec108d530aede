package io.latchwork.testing;

import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The calls that the library makes on the files under one directory, in a test that runs {@link OnWatchedFiles}. It
 * keeps track of two things that real files do not show. A sync that fails drops the writes since the last one, which
 * can still be read, as on Linux. And closing any descriptor of a file drops the process's lock on it, as on POSIX.
 */
public final class FileCalls implements AutoCloseable {
    /** A call, by the name of its method in the JDK. Every way to open is {@code open}, and to sync {@code sync}. */
    record Call(String verb, Path file) {
        boolean isSync() {
            return verb.equals("sync");
        }

        boolean canFail() {
            return !verb.startsWith("is") && !NEVER_FAIL.contains(verb);
        }

        boolean changesTheFile() {
            return verb.matches("write|setLength|move|delete.*|createFile");
        }

        @Override
        public String toString() {
            return verb + " " + file.getFileName();
        }
    }

    /** Runs before a call, and may throw in its place. It is not shown the calls that it causes itself. */
    interface Watcher {
        void see(Call call) throws IOException;
    }

    private record Descriptor(Path path, Contents contents) {}

    private static final Set<String> NEVER_FAIL = Set.of("close", "exists", "notExists", "getFileAttributeView");
    private static final Watcher NOBODY = call -> {};
    private static volatile FileCalls current;

    private final Path root;
    private final IdentityHashMap<Object, Descriptor> descriptors = new IdentityHashMap<>();
    private final Map<Object, Contents> files = new HashMap<>();
    private final Set<Path> locked = new HashSet<>();
    private Watcher watcher = NOBODY;

    private FileCalls(Path root) {
        this.root = root;
    }

    static FileCalls under(Path root) {
        current = new FileCalls(root);
        return current;
    }

    /** Called by the rewritten library, with the receiver if there is one, and the arguments. */
    public static void before(String verb, Object[] operands) throws IOException {
        FileCalls calls = current;
        if (calls != null) {
            calls.show(verb, operands);
        }
    }

    /** Called by the rewritten library, with a new descriptor or view and the name of its file. */
    public static void opened(Object descriptor, Object name) throws IOException {
        FileCalls calls = current;
        Path path = pathOf(name);
        if (calls != null && path != null && path.startsWith(calls.root)) {
            calls.register(descriptor, path);
        }
    }

    synchronized void watch(Watcher next) {
        watcher = next;
    }

    void stopWatching() {
        watch(NOBODY);
    }

    synchronized Set<Path> lockedFiles() {
        return Set.copyOf(locked);
    }

    synchronized List<Path> openFiles() {
        return descriptors.entrySet().stream()
                .filter(entry -> entry.getKey() instanceof Closeable)
                .map(entry -> entry.getValue().path())
                .toList();
    }

    /** Writes what a power failure is sure to leave of a file. */
    synchronized void copySynced(Path file, Path copy) throws IOException {
        Contents contents = contentsOf(file);
        try (RandomAccessFile out = new RandomAccessFile(copy.toFile(), "rw")) {
            out.write(contents.synced);
            out.setLength(contents.length);
        }
    }

    @Override
    public void close() {
        current = null;
    }

    private static Path pathOf(Object name) {
        return name instanceof File file
                ? file.toPath().toAbsolutePath()
                : name instanceof Path path ? path.toAbsolutePath() : null;
    }

    private synchronized void register(Object opened, Path path) throws IOException {
        Descriptor descriptor = new Descriptor(path, contentsOf(path));
        descriptors.put(opened, descriptor);
        if (opened instanceof RandomAccessFile file) {
            descriptors.put(file.getFD(), descriptor);
        }
    }

    private Contents contentsOf(Path file) throws IOException {
        BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
        Contents contents = files.computeIfAbsent(attributes.fileKey(), key -> new Contents());
        if (attributes.size() == 0) { // it may have the identity of one that was deleted
            contents.unsynced.clear();
            contents.resize(0);
        }
        return contents;
    }

    private synchronized void show(String verb, Object[] operands) throws IOException {
        Descriptor descriptor = descriptors.get(operands[0]);
        Path path = descriptor != null ? descriptor.path() : pathOf(operands[0]);
        if (path == null || !path.startsWith(root)) {
            return;
        }
        Watcher seeing = watcher;
        watcher = NOBODY;
        try {
            seeing.see(new Call(verb, path));
        } catch (IOException e) {
            if (verb.equals("sync")) {
                descriptor.contents().unsynced.clear();
            }
            throw e;
        } finally {
            watcher = seeing;
        }
        if (descriptor != null) {
            follow(verb, descriptor, operands);
        }
    }

    private void follow(String verb, Descriptor descriptor, Object[] operands) throws IOException {
        Contents contents = descriptor.contents();
        if (verb.equals("sync")) {
            contents.unsynced.forEach(Runnable::run);
            contents.unsynced.clear();
        } else if (verb.equals("tryLock")) {
            locked.add(descriptor.path());
        } else if (verb.equals("close")) {
            descriptors.remove(operands[0]);
            locked.remove(descriptor.path());
        } else if (!(operands[0] instanceof Closeable)) { // each use of an extended attribute opens and closes the file
            locked.remove(descriptor.path());
        } else if (verb.equals("setLength")) {
            contents.unsynced.add(() -> contents.resize((Long) operands[1]));
        } else if (verb.equals("write")) {
            byte[] bytes = (byte[]) operands[1];
            int from = operands.length > 2 ? ((Long) operands[2]).intValue() : 0;
            int count = operands.length > 2 ? ((Long) operands[3]).intValue() : bytes.length;
            contents.write((int) ((RandomAccessFile) operands[0]).getFilePointer(), bytes, from, count);
        }
    }

    /** A file on the device. It has zeros from the end of {@code synced} to its length. */
    private static final class Contents {
        private static final byte[] ZEROS = new byte[8192];

        final List<Runnable> unsynced = new ArrayList<>();
        byte[] synced = {};
        long length;

        void resize(long newLength) {
            synced = Arrays.copyOf(synced, (int) Math.min(synced.length, newLength));
            length = newLength;
        }

        void write(int at, byte[] bytes, int from, int count) {
            boolean zeros = count <= ZEROS.length && Arrays.equals(bytes, from, from + count, ZEROS, 0, count);
            byte[] written = zeros ? ZEROS : Arrays.copyOfRange(bytes, from, from + count);
            unsynced.add(() -> {
                if (!zeros && at + count > synced.length) {
                    synced = Arrays.copyOf(synced, Math.max(at + count, 2 * synced.length));
                }
                if (at < synced.length) {
                    System.arraycopy(written, 0, synced, at, Math.min(count, synced.length - at));
                }
                length = Math.max(length, at + count);
            });
        }
    }
}
