package io.latchwork.checker.jdk.files;

import io.latchwork.checker.runtime.DiskSteps;
import io.latchwork.checker.step.Bits;
import java.io.IOException;
import java.nio.channels.NonReadableChannelException;
import java.nio.channels.NonWritableChannelException;
import java.nio.channels.OverlappingFileLockException;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The locks on a file. There is no other process, so a lock never waits, and only one of this process refuses it. */
final class FileLocks {
    /** A range that a descriptor has locked. */
    record Held(long number, long descriptor, long position, long size, boolean shared) {
        boolean overlaps(long from, long bytes) {
            return from < position + size && position < from + bytes;
        }
    }

    private FileLocks() {}

    static Held take(OpenFile file, long position, long size, boolean shared) throws IOException {
        if (position < 0 || size < 0 || position + size < 0) {
            throw new IllegalArgumentException("Negative position or size");
        }
        if (shared ? !file.readable : !file.writable) {
            throw shared ? new NonReadableChannelException() : new NonWritableChannelException();
        }
        file.disk.mayFail("locking", file.name);
        Held lock = new Held(DiskSteps.freshNumber(), file.number, position, size, shared);
        Predicate<List<Held>> refuse = locks -> locks.stream().anyMatch(other -> other.overlaps(position, size));
        file.noteLock();
        List<Held> before = file.disk
                .locksOf(file.node)
                .change(
                        Bits.hash(lock.toString()),
                        null,
                        locks -> refuse.test(locks)
                                ? locks
                                : Stream.concat(locks.stream(), Stream.of(lock)).toList());
        if (refuse.test(before)) {
            throw new OverlappingFileLockException();
        }
        return lock;
    }

    static boolean isHeld(OpenFile file, Held lock) {
        return file.disk.locksOf(file.node).read().contains(lock);
    }

    static void release(OpenFile file, Held lock) {
        release(file, lock.number, lock::equals);
    }

    static void releaseAll(OpenFile file) {
        release(file, file.number, lock -> lock.descriptor == file.number);
    }

    private static void release(OpenFile file, long fingerprint, Predicate<Held> which) {
        file.disk
                .locksOf(file.node)
                .change(
                        fingerprint,
                        null,
                        locks -> locks.stream().filter(which.negate()).toList());
    }
}
