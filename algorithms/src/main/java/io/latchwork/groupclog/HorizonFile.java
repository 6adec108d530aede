package io.latchwork.groupclog;

import io.latchwork.internal.FileGuard;
import java.io.Closeable;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.file.FileSystemException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.zip.CRC32C;

/**
 * The one file that a commit log adds to PostgreSQL's. It holds the truncation horizon and a list of the durable pages.
 * One thread uses it at a time, but any may ask for the horizon.
 *
 * <p>All numbers are big-endian. The header is "LWCL", the version (4 bytes), the horizon (8), the list's offset (4), its
 * number of runs (4), its CRC-32C (4) and a CRC-32C of the header so far (4). A {@link Run} takes 16 bytes. Version 1
 * has no list, and the header's checksum follows the horizon. An empty file is a new one, and so is a header of zeros.
 *
 * <p>The file is changed in place, which keeps its lock and lets a truncation work on a full disk. A new list is synced
 * beside the one in force before the header points to it. The header is within one sector, and cannot tear.
 */
@SuppressWarnings("ByteBufferBackingArray") // they all come from allocate
final class HorizonFile implements Closeable {
    /** Consecutive durable pages, in each of which at least {@code count} xids have a status. */
    record Run(long firstPage, int pages, int count) {}

    static final String NAME = "latchwork.horizon";
    private static final int MAGIC = 0x4c57434c;
    private static final int VERSION = 2;
    private static final int VERSION_1_BYTES = 20;
    private static final int HEADER_BYTES = 32;
    private static final int RUN_BYTES = 16;

    // Closing any descriptor of a file drops the process's locks on it, so its readers share their descriptors.
    // That includes the position in the file, so they read only while they open it, under this monitor.
    private static final List<HorizonFile> READERS = new ArrayList<>();

    private final Path path;
    private final boolean readOnly;
    private final FileGuard guard;
    private final RandomAccessFile file;
    private boolean wasEmpty;
    private volatile long horizon;
    private List<Run> runs = List.of();
    private int listOffset = HEADER_BYTES;
    // Where a list may be in force. After a failed write of the header, that is the old list or the new one.
    private int busyFrom = HEADER_BYTES;
    private int busyTo = HEADER_BYTES;
    private boolean listInDoubt;

    private HorizonFile(Path path, FileGuard guard, boolean readOnly) throws IOException {
        this.path = path;
        this.guard = guard;
        this.readOnly = readOnly;
        file = new RandomAccessFile(path.toFile(), readOnly ? "r" : "rw");
    }

    private HorizonFile(HorizonFile otherReader) throws IOException {
        path = otherReader.path;
        guard = otherReader.guard;
        readOnly = true;
        file = otherReader.file;
        read();
    }

    /** Guards and reads a file that exists. */
    static HorizonFile open(Path path, boolean readOnly) throws IOException {
        if (!readOnly) {
            return openAnew(path, false);
        }
        synchronized (READERS) {
            HorizonFile reader = joinOrOpen(path);
            try {
                READERS.add(reader);
                return reader;
            } catch (Throwable e) {
                try (reader) {
                    throw e;
                }
            }
        }
    }

    private static HorizonFile joinOrOpen(Path path) throws IOException {
        Object identity = FileGuard.identityOf(path);
        for (HorizonFile other : READERS) {
            if (other.path.equals(path) && other.guard.identity().equals(identity)) {
                return new HorizonFile(other);
            }
        }
        return openAnew(path, true);
    }

    private static HorizonFile openAnew(Path path, boolean readOnly) throws IOException {
        FileGuard guard = FileGuard.take(path, path, DirectoryStore.USE, !readOnly);
        HorizonFile opened = null;
        try {
            opened = new HorizonFile(path, guard, readOnly);
            opened.requireInPlace(); // so both have opened the same file
            opened.read();
            return opened;
        } catch (Throwable e) {
            HorizonFile toClose = opened;
            try (guard;
                    toClose) {
                throw e;
            }
        }
    }

    /** Returns whether it has yet to get its first header. A crash can keep the length of that without its bytes. */
    boolean isEmpty() throws IOException {
        long length = file.length();
        return length == 0
                || (length == HEADER_BYTES
                        && Arrays.equals(readAt(0, HEADER_BYTES, HEADER_BYTES).array(), new byte[HEADER_BYTES]));
    }

    long horizon() {
        return horizon;
    }

    /** Returns whether it was empty when it was opened. */
    boolean wasEmpty() {
        return wasEmpty;
    }

    List<Run> runs() {
        return runs;
    }

    void requireInPlace() throws IOException {
        guard.requireInPlace();
    }

    /** Returns whether the file still holds what was last read or written, and has not been overwritten or cut. */
    boolean isIntact() throws IOException {
        try {
            Contents found = parse();
            return found.horizon() >= horizon
                    && (listInDoubt
                            || (found.listOffset() == listOffset && found.runs().equals(runs)));
        } catch (FileSystemException damaged) {
            return false;
        }
    }

    /** Durably replaces the contents. After a failure or a crash the file has the old ones or the new. */
    void write(long newHorizon, List<Run> newRuns) throws IOException {
        if (file.length() == VERSION_1_BYTES) {
            file.setLength(HEADER_BYTES); // by itself, since a crash could keep the new header but not the new length
            file.getFD().sync();
        } else if (isEmpty()) {
            file.setLength(HEADER_BYTES); // so that a full disk cannot leave half a header
            if (!newRuns.isEmpty()) {
                writeHeader(newHorizon, HEADER_BYTES, List.of());
            }
        }
        int offset = listOffset;
        if (!newRuns.equals(runs)) {
            int bytes = bytesOf(newRuns);
            offset = HEADER_BYTES + bytes <= busyFrom ? HEADER_BYTES : busyTo;
            file.setLength(Math.max(file.length(), offset + bytes)); // so that a torn write leaves whole runs
            file.seek(offset);
            file.write(encode(newRuns));
            file.getFD().sync();
            busyFrom = Math.min(busyFrom, offset);
            busyTo = Math.max(busyTo, offset + bytes);
            listInDoubt = true;
        }
        writeHeader(newHorizon, offset, newRuns);
        accept(newHorizon, offset, newRuns);
    }

    /** Writes the contents again from nothing, over whatever the file has become. */
    void rewrite(long knownHorizon, List<Run> knownRuns) throws IOException {
        accept(knownHorizon, HEADER_BYTES, List.of());
        file.setLength(0);
        write(knownHorizon, knownRuns);
    }

    @Override
    public void close() throws IOException {
        if (!readOnly) {
            closeDescriptors();
            return;
        }
        synchronized (READERS) {
            READERS.remove(this);
            for (int i = 0; i < READERS.size(); i++) { // an iterator would need memory
                if (READERS.get(i).guard.equals(guard)) {
                    return;
                }
            }
            closeDescriptors();
        }
    }

    private void closeDescriptors() throws IOException {
        try (guard) {
            file.close();
        }
    }

    private record Contents(long horizon, int listOffset, List<Run> runs) {}

    private void read() throws IOException {
        wasEmpty = isEmpty();
        if (!wasEmpty) {
            Contents found = parse();
            accept(found.horizon(), found.listOffset(), found.runs());
        }
    }

    private void accept(long newHorizon, int offset, List<Run> newRuns) {
        int end = offset + bytesOf(newRuns);
        horizon = newHorizon;
        runs = newRuns;
        listOffset = offset;
        busyFrom = offset;
        busyTo = end;
        listInDoubt = false;
    }

    private Contents parse() throws IOException {
        long length = file.length();
        ByteBuffer header = readAt(0, (int) Math.min(length, HEADER_BYTES), HEADER_BYTES);
        require(length >= 2 * Integer.BYTES && header.getInt() == MAGIC);
        int version = header.getInt();
        if (version != 1 && version != VERSION) {
            throw new FileSystemException(
                    path.toString(),
                    null,
                    "format version " + version + " is unknown: this library reads 1 and " + VERSION);
        }
        long savedHorizon = header.getLong();
        boolean wholeRuns = length >= HEADER_BYTES && length % RUN_BYTES == 0;
        if (version == 1) {
            require((length == VERSION_1_BYTES || wholeRuns) && checksumSoFar(header) == header.getInt());
            return new Contents(savedHorizon, HEADER_BYTES, List.of());
        }
        int offset = header.getInt();
        long bytes = (long) header.getInt() * RUN_BYTES;
        int listChecksum = header.getInt();
        require(wholeRuns && checksumSoFar(header) == header.getInt());
        require(offset >= HEADER_BYTES && bytes >= 0 && offset + bytes <= Math.min(length, Integer.MAX_VALUE));
        ByteBuffer list = readAt(offset, (int) bytes, (int) bytes);
        List<Run> savedRuns = new ArrayList<>();
        while (list.hasRemaining()) {
            savedRuns.add(new Run(list.getLong(), list.getInt(), list.getInt()));
        }
        require(checksumSoFar(list) == listChecksum);
        return new Contents(savedHorizon, offset, savedRuns);
    }

    private ByteBuffer readAt(int offset, int bytes, int capacity) throws IOException {
        ByteBuffer buffer = ByteBuffer.allocate(capacity);
        file.seek(offset);
        file.readFully(buffer.array(), 0, bytes);
        return buffer;
    }

    private void require(boolean sound) throws FileSystemException {
        if (!sound) {
            throw new FileSystemException(path.toString(), null, "damaged: its mark, length or checksum is wrong");
        }
    }

    private void writeHeader(long newHorizon, int offset, List<Run> list) throws IOException {
        byte[] listBytes = encode(list);
        ByteBuffer header = ByteBuffer.allocate(HEADER_BYTES);
        header.putInt(MAGIC).putInt(VERSION).putLong(newHorizon);
        header.putInt(offset).putInt(list.size()).putInt(checksum(listBytes, listBytes.length));
        header.putInt(checksumSoFar(header));
        file.seek(0);
        file.write(header.array());
        file.getFD().sync();
    }

    private static byte[] encode(List<Run> list) {
        ByteBuffer bytes = ByteBuffer.allocate(bytesOf(list));
        for (Run run : list) {
            bytes.putLong(run.firstPage()).putInt(run.pages()).putInt(run.count());
        }
        return bytes.array();
    }

    private static int bytesOf(List<Run> list) {
        return list.size() * RUN_BYTES;
    }

    private static int checksumSoFar(ByteBuffer bytes) {
        return checksum(bytes.array(), bytes.position());
    }

    private static int checksum(byte[] bytes, int length) {
        CRC32C crc = new CRC32C();
        crc.update(bytes, 0, length);
        return (int) crc.getValue();
    }
}
