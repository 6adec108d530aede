package io.latchwork.internal;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.UserDefinedFileAttributeView;
import java.util.Set;

/** The marks on a file, as another program would read and write them. */
final class Marks {
    private final UserDefinedFileAttributeView attributes;
    private final String fileHash;

    Marks(Path path) throws IOException {
        assumeTrue(Files.getFileStore(path).supportsFileAttributeView(UserDefinedFileAttributeView.class));
        attributes = Files.getFileAttributeView(path, UserDefinedFileAttributeView.class);
        Object identity = Files.readAttributes(path, BasicFileAttributes.class).fileKey();
        fileHash = Integer.toHexString(identity.toString().hashCode());
    }

    static long startOf(ProcessHandle process) {
        return process.info().startInstant().orElseThrow().toEpochMilli();
    }

    String of(ProcessHandle process) {
        return of(Long.toString(process.pid()), startOf(process));
    }

    String of(String pid, long start) {
        return "latchwork.1." + pid + "." + start + "." + fileHash;
    }

    String own() {
        return of(ProcessHandle.current());
    }

    /** Returns one with an id that no process can have. */
    String ofTheDead() {
        return of("999999999", 1);
    }

    String add(String name) throws IOException {
        attributes.write(name, ByteBuffer.allocate(0));
        return name;
    }

    void remove(String name) throws IOException {
        attributes.delete(name);
    }

    Set<String> all() throws IOException {
        return Set.copyOf(attributes.list());
    }
}
