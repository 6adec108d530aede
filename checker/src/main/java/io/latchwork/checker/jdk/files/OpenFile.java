package io.latchwork.checker.jdk.files;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.DSYNC;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.SYNC;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import io.latchwork.checker.disk.Contents;
import io.latchwork.checker.disk.DiskCall;
import io.latchwork.checker.disk.Tree;
import io.latchwork.checker.runtime.Cell;
import io.latchwork.checker.runtime.DiskSteps;
import io.latchwork.checker.step.Operation;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;

/** A file descriptor: the system calls behind every channel and stream. All that can change in it is in variables. */
final class OpenFile {
    /** In place of a position: the descriptor's own, which the call then moves on. */
    static final long HERE = -1;

    private static final String MISSING = "No such file or directory";

    private static final long HAS_LOCKS = 1;
    private static final long CLOSED = 2;
    private static final long MOVING = -1;

    private enum Fault {
        NONE,
        ERROR,
        DISK_FULL,
        SHORT_WRITE
    }

    final Disk disk;
    final int node;
    final String name;
    final long number = DiskSteps.freshNumber();
    final boolean readable;
    final boolean writable;
    private final boolean appends;
    private final boolean syncsEachWrite;
    private final Cell state;
    private final Cell position;

    private OpenFile(Disk disk, int node, String name, Set<? extends OpenOption> options) {
        this.disk = disk;
        this.node = node;
        this.name = name;
        appends = options.contains(APPEND);
        writable = appends || options.contains(WRITE);
        readable = options.contains(READ) || !writable;
        syncsEachWrite = options.contains(SYNC) || options.contains(DSYNC);
        state = DiskSteps.cell(disk, "state of a descriptor of " + node, number);
        position = DiskSteps.cell(disk, "position in " + node, number);
    }

    static OpenFile open(Path path, Set<? extends OpenOption> options) throws IOException {
        if (options.contains(APPEND) && (options.contains(READ) || options.contains(TRUNCATE_EXISTING))) {
            throw new IllegalArgumentException(
                    options.contains(READ) ? "READ + APPEND not allowed" : "APPEND + TRUNCATE_EXISTING not allowed");
        }
        Disk disk = Disk.current();
        Tree.Place place = DiskPath.placeOf(path);
        boolean writes = options.contains(WRITE) || options.contains(APPEND);
        int node = writes && options.contains(CREATE_NEW)
                ? disk.change(new DiskCall.Create(place, false), "creation", place)
                : findOrCreate(disk, place, writes && options.contains(CREATE));
        if (writes && Tree.isDirectory(node)) {
            throw new FileSystemException(place.shown(), null, "Is a directory");
        }
        if (options.contains(DELETE_ON_CLOSE)) { // as on Unix, at once
            disk.change(new DiskCall.Delete(place), "deletion", place);
        }
        if (writes && options.contains(TRUNCATE_EXISTING) && disk.contents(node).length() > 0) {
            disk.change(new DiskCall.Resize(node, place.shown(), 0, false));
        }
        return new OpenFile(disk, node, place.shown(), options);
    }

    /** As {@code java.io} opens a file, with one exception for every reason. */
    static OpenFile openStream(ModelFile file, OpenOption... options) throws FileNotFoundException {
        String reason;
        try {
            OpenFile opened = file.getPath().isEmpty() ? null : open(file.toPath(), Set.of(options));
            if (opened != null && !Tree.isDirectory(opened.node)) {
                return opened;
            }
            reason = opened == null ? MISSING : "Is a directory";
        } catch (IOException e) {
            reason = reasonOf(e);
        }
        throw new FileNotFoundException(file.getPath() + " (" + reason + ")");
    }

    /** The system's words for the failure of a call on a name. */
    static String reasonOf(IOException failure) {
        if (failure instanceof NoSuchFileException) {
            return MISSING;
        }
        return failure instanceof FileSystemException refused ? String.valueOf(refused.getReason()) : Disk.BROKEN;
    }

    private static int findOrCreate(Disk disk, Tree.Place place, boolean creates) throws IOException {
        while (true) {
            try {
                int node = disk.names().find(place);
                disk.mayFail("opening", place.shown());
                return node;
            } catch (NoSuchFileException missing) {
                if (!creates) {
                    throw missing;
                }
            }
            try {
                return disk.change(new DiskCall.Create(place, false), "creation", place);
            } catch (FileAlreadyExistsException ignored) {
                // Another thread has just made it.
            }
        }
    }

    boolean isOpen() {
        return (DiskSteps.perform(Operation.READ, state, 0, 0, null) & CLOSED) == 0;
    }

    /** For {@code java.io}. */
    OpenFile ifOpen() throws IOException {
        if (!isOpen()) {
            throw new IOException("Stream Closed");
        }
        return this;
    }

    void close() throws IOException {
        long before = DiskSteps.perform(Operation.GET_AND_OR, state, 0, CLOSED, null);
        if (before == HAS_LOCKS) {
            FileLocks.releaseAll(this);
        }
        if ((before & CLOSED) == 0 && writable) {
            disk.mayFail("closing", name);
        }
    }

    void noteLock() {
        DiskSteps.perform(Operation.GET_AND_OR, state, 0, HAS_LOCKS, null);
    }

    long size() throws IOException {
        disk.mayFail("measuring", name);
        return disk.contents(node).length();
    }

    long position() throws IOException {
        if (appends) {
            return size();
        }
        long here = holdPosition();
        leavePosition(here);
        return here;
    }

    void seek(long to) {
        holdPosition();
        leavePosition(to);
    }

    /** Up to {@code most} bytes; none at the end of the file. */
    byte[] read(long at, int most) throws IOException {
        if (!readable || Tree.isDirectory(node)) {
            throw new IOException(readable ? "Is a directory" : "Bad file descriptor");
        }
        disk.mayFail("read", name);
        long start = at == HERE ? holdPosition() : at;
        byte[] bytes = disk.contents(node).read(start, most);
        if (at == HERE) {
            leavePosition(start + bytes.length);
        }
        return bytes;
    }

    /** Writes all the bytes, as a stream does, or throws. */
    void writeFully(byte[] bytes) throws IOException {
        for (int done = 0; done < bytes.length; ) {
            done += write(HERE, Arrays.copyOfRange(bytes, done, bytes.length));
        }
    }

    /** Returns how many of the bytes were written, which only a fault makes fewer than all. */
    int write(long at, byte[] bytes) throws IOException {
        if (!writable) {
            throw new IOException("Bad file descriptor");
        }
        if (bytes.length == 0) {
            return 0;
        }
        boolean holds = at == HERE && !appends;
        long start = holds ? holdPosition() : at;
        int count = 0;
        try {
            count = roomFor(start, bytes.length);
        } finally {
            if (count == 0 && holds) {
                leavePosition(start);
            }
        }
        DiskCall.Write write =
                new DiskCall.Write(node, name, appends ? DiskCall.Write.AT_END : start, Contents.pack(bytes, count));
        long from = write.start(disk.change(write));
        if (holds) {
            leavePosition(start + count);
        }
        if (syncsEachWrite) {
            disk.sync(new DiskCall.Sync(node, name, from, from + count));
        }
        return count;
    }

    void resize(long length, boolean mayGrow) throws IOException {
        if (!writable) {
            throw new IOException("Invalid argument");
        }
        disk.mayFail("change of the length", name);
        disk.change(new DiskCall.Resize(node, name, length, mayGrow));
        long here = holdPosition();
        leavePosition(Math.min(here, length));
    }

    void sync() throws IOException {
        if (Tree.isDirectory(node)) {
            disk.sync(new DiskCall.SyncDirectory(node, name));
        } else {
            disk.sync(new DiskCall.Sync(node, name, 0, Long.MAX_VALUE));
        }
    }

    /** How much of a write goes through. A disk that fills up takes a part, and refuses the next write that needs room. */
    private int roomFor(long start, int wanted) throws IOException {
        if (!disk.mayFault) {
            return wanted;
        }
        boolean grows = appends || start + wanted > disk.contents(node).length();
        if (grows && disk.isFull()) {
            throw new IOException(Disk.FULL);
        }
        // The system does not stop within a sector that it already has.
        int part = grows ? wanted / 2 : (int) (Contents.SECTOR - start % Contents.SECTOR);
        List<Fault> faults = new ArrayList<>(List.of(Fault.NONE, Fault.ERROR));
        if (grows) {
            faults.add(Fault.DISK_FULL);
        }
        if (part > 0 && part < wanted) {
            faults.add(Fault.SHORT_WRITE);
        }
        switch (faults.get(DiskSteps.chooseFault(faults.size() - 1))) {
            case NONE -> part = wanted;
            case ERROR -> throw disk.broken("write", name);
            case DISK_FULL -> disk.fillUp("write", name);
            case SHORT_WRITE -> disk.tell(new DiskCall.Fault("write", name, "is short"));
        }
        if (part == 0) {
            throw new IOException(Disk.FULL);
        }
        return part;
    }

    /** The system moves the position and does the I/O as one. */
    private long holdPosition() {
        return DiskSteps.perform(Operation.HOLD, position, MOVING, MOVING, null);
    }

    private void leavePosition(long at) {
        DiskSteps.perform(Operation.UNLOCK, position, 0, at, null);
    }
}
