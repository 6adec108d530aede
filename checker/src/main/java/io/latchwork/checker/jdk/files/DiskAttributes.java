package io.latchwork.checker.jdk.files;

import io.latchwork.checker.disk.Tree;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.concurrent.TimeUnit;

/** What a look at a file or directory finds. */
record DiskAttributes(int node, long size) implements BasicFileAttributes {
    /** Every timestamp. A file system's clock may be coarser than a whole scenario, so no code can rely on a change. */
    static final FileTime TIME = FileTime.from(1_000_000_000, TimeUnit.SECONDS);

    @Override
    public FileTime lastModifiedTime() {
        return TIME;
    }

    @Override
    public FileTime lastAccessTime() {
        return TIME;
    }

    @Override
    public FileTime creationTime() {
        return TIME;
    }

    @Override
    public boolean isRegularFile() {
        return !isDirectory();
    }

    @Override
    public boolean isDirectory() {
        return Tree.isDirectory(node);
    }

    @Override
    public boolean isSymbolicLink() {
        return false;
    }

    @Override
    public boolean isOther() {
        return false;
    }

    @Override
    public Object fileKey() {
        return "(ino=" + node + ")";
    }
}
