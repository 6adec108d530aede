package io.latchwork.checker.crashes;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.File;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.FileReader;
import java.io.FileWriter;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.RandomAccessFile;
import java.io.Writer;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.DirectoryStream;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import java.util.stream.Stream;

/** Makes seeded random calls on files under the directory that it is given, and returns what each of them did. */
public final class FileUser implements Callable<String> {
    private static final int CALLS = 150;
    private static final List<String> NAMES = List.of("a", "a", "b", "c", "d", "d/x", "d/y", "a/z");

    private final Path root;
    private final Random random;
    private RandomAccessFile file;
    private FileChannel channel;

    /** Whether the present call has a path that leads through a file, which each JDK refuses in its own way. */
    private boolean throughAFile;

    public FileUser(String... arguments) {
        root = Path.of(arguments[0]);
        random = new Random(Long.parseLong(arguments[1]) * 7919);
    }

    @Override
    public String call() throws Exception {
        Files.createDirectories(root.resolve("d"));
        file = new RandomAccessFile(root.resolve("a").toFile(), "rw");
        channel = file.getChannel();
        StringBuilder log = new StringBuilder();
        for (int i = 0; i < CALLS; i++) {
            int kind = random.nextInt(4);
            int call = random.nextInt(14);
            log.append(kind).append('.').append(call).append(": ");
            Object result;
            throughAFile = false;
            try {
                result = switch (kind) {
                    case 0 -> onNames(call, path(), path());
                    case 1 -> onWholeFiles(call, path());
                    case 2 -> onRandomAccessFile(call);
                    default -> onChannel(call);
                };
            } catch (IOException | RuntimeException e) {
                result = e.getClass().getName();
            }
            log.append(throughAFile ? "through a file" : result).append('\n');
        }
        file.close();
        channel.close();
        return log.toString();
    }

    private Object onNames(int call, Path path, Path other) throws IOException {
        return switch (call) {
            case 0 -> shown(Files.createFile(path));
            case 1 -> shown(Files.createDirectories(path));
            case 2 -> Files.deleteIfExists(path);
            case 3 -> shown(Files.move(path, other));
            case 4 -> shown(Files.move(path, other, StandardCopyOption.REPLACE_EXISTING));
            case 5 -> path.toFile().renameTo(other.toFile());
            case 6 -> shown(Files.copy(path, other, StandardCopyOption.REPLACE_EXISTING));
            case 7 -> shown(Files.createLink(path, other));
            case 8 ->
                Files.exists(path) + " " + Files.isDirectory(path) + " "
                        + path.toFile().isFile();
            case 9 -> path.toFile().mkdir() + " " + other.toFile().delete();
            case 10 -> {
                File[] children = path.toFile().listFiles(File::isFile);
                yield children == null
                        ? "none"
                        : Arrays.stream(children).map(File::getName).sorted().toList();
            }
            case 11 -> {
                try (Stream<Path> all = Files.walk(root)) {
                    yield all.map(this::shown).sorted().toList();
                }
            }
            case 12 -> {
                Set<String> names = new TreeSet<>();
                try (DirectoryStream<Path> matches = Files.newDirectoryStream(root, "[ab]")) {
                    matches.forEach(match -> names.add(shown(match)));
                }
                yield names;
            }
            default -> sizes();
        };
    }

    private Object onWholeFiles(int call, Path path) throws IOException {
        return switch (call) {
            case 0, 1 -> shown(Files.write(path, bytes()));
            case 2 -> shown(Files.writeString(path, "line\n", StandardOpenOption.APPEND));
            case 3 -> Arrays.hashCode(Files.readAllBytes(path));
            case 4 -> Files.readAllLines(path).size();
            case 5 -> {
                try (OutputStream out = new FileOutputStream(path.toFile(), random.nextBoolean())) {
                    out.write(bytes());
                    out.write('!');
                    out.flush();
                }
                yield Files.size(path);
            }
            case 6 -> {
                try (InputStream in = new FileInputStream(path.toString())) {
                    yield in.skip(2) + " " + in.read() + " " + in.available() + " "
                            + Arrays.hashCode(in.readAllBytes());
                }
            }
            case 7 -> {
                try (OutputStream out = Files.newOutputStream(path, StandardOpenOption.CREATE)) {
                    out.write(bytes(), 1, 2);
                }
                yield path.toFile().length();
            }
            case 8 -> {
                try (InputStream in = Files.newInputStream(path)) {
                    yield Arrays.toString(in.readNBytes(3));
                }
            }
            case 9 -> {
                try (Writer out = Files.newBufferedWriter(path)) {
                    out.write("one\ntwo \u00e9\n");
                }
                yield Files.readString(path);
            }
            case 10 -> {
                try (BufferedReader in = Files.newBufferedReader(path)) {
                    yield String.valueOf(in.readLine()).hashCode();
                }
            }
            case 11 -> {
                try (PrintWriter out = new PrintWriter(new FileWriter(path.toFile(), UTF_8, true))) {
                    out.println(7);
                }
                try (BufferedReader in = new BufferedReader(new FileReader(path.toFile(), UTF_8))) {
                    yield in.lines().count();
                }
            }
            case 12 -> path.toFile().createNewFile();
            default -> {
                try (AsynchronousFileChannel other = AsynchronousFileChannel.open(path, StandardOpenOption.WRITE)) {
                    other.truncate(position()).force(false);
                    yield other.size();
                }
            }
        };
    }

    private Object onRandomAccessFile(int call) throws IOException {
        switch (call) {
            case 0 -> {
                RandomAccessFile next = new RandomAccessFile(path().toFile(), random.nextInt(4) == 0 ? "r" : "rws");
                file.close();
                file = next;
            }
            case 1, 2 -> file.seek(position());
            case 3 -> file.setLength(position());
            case 4, 5 -> file.write(bytes());
            case 6 -> file.writeInt(0x41424344);
            case 7 -> file.writeUTF("text");
            case 8 -> file.getFD().sync();
            case 9 -> file.skipBytes(position());
            default -> {
                byte[] bytes = new byte[600];
                return call == 10
                        ? file.readShort()
                        : call == 11
                                ? String.valueOf(file.readLine()).length()
                                : file.read(bytes) + Arrays.hashCode(bytes);
            }
        }
        return file.getFilePointer() + " of " + file.length();
    }

    private Object onChannel(int call) throws IOException {
        ByteBuffer buffer = random.nextBoolean() ? ByteBuffer.allocate(520) : ByteBuffer.allocateDirect(7);
        return switch (call) {
            case 0, 1 -> {
                List<StandardOpenOption> options = List.of(StandardOpenOption.values());
                Path path = path();
                FileChannel next = FileChannel.open(
                        Files.isDirectory(path)
                                ? root.resolve("copy")
                                : path, // a directory's size depends on the system
                        options.get(random.nextInt(3)),
                        options.get(random.nextInt(2)),
                        options.get(3 + random.nextInt(3)));
                channel.close();
                channel = next;
                yield channel.size();
            }
            case 2, 3 -> channel.write(ByteBuffer.wrap(bytes())) + " to " + channel.position();
            case 4 -> channel.write(ByteBuffer.wrap(bytes()), position()) + " of " + channel.size();
            case 5 -> channel.write(new ByteBuffer[] {buffer.putInt(0x61626364).flip(), ByteBuffer.wrap(bytes())});
            case 6, 7 -> channel.read(buffer) + " " + buffer.flip().hashCode();
            case 8 -> channel.read(buffer, position()) + " " + buffer.flip().hashCode();
            case 9 -> channel.position(position()).position();
            case 10 -> channel.truncate(position()).position() + " of " + channel.size();
            case 11 -> {
                try (FileLock lock = channel.tryLock()) {
                    yield lock.isValid() + " "
                            + (random.nextBoolean() && channel.lock(1, 1, false).isValid());
                }
            }
            case 12 -> {
                try (FileChannel copy =
                        FileChannel.open(root.resolve("copy"), StandardOpenOption.WRITE, StandardOpenOption.CREATE)) {
                    yield channel.transferTo(position(), 100, copy) + " " + copy.transferFrom(channel, 0, 50);
                }
            }
            default -> {
                channel.force(true);
                yield channel.isOpen();
            }
        };
    }

    private Set<String> sizes() throws IOException {
        Set<String> sizes = new TreeSet<>();
        Files.walkFileTree(root, new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult visitFile(Path path, BasicFileAttributes attributes) {
                sizes.add(shown(path) + "=" + attributes.size());
                return FileVisitResult.CONTINUE;
            }
        });
        return sizes;
    }

    private Path path() {
        Path path = root.resolve(NAMES.get(random.nextInt(NAMES.size())));
        throughAFile |= Files.isRegularFile(path.getParent());
        return path;
    }

    private int position() {
        return random.nextInt(3) * 505 + random.nextInt(12);
    }

    private byte[] bytes() {
        return (random.nextInt(100) + "x\n")
                .repeat(random.nextInt(4) == 0 ? 140 : 1)
                .getBytes(UTF_8);
    }

    private String shown(Path path) {
        return root.toAbsolutePath().relativize(path.toAbsolutePath()).toString();
    }
}
