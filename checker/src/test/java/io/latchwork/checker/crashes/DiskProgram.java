package io.latchwork.checker.crashes;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;

/** Threads that do what the first argument says. Its recovery accepts just the lines of the second. */
public final class DiskProgram implements Callable<String> {
    static final List<String> NAMES = List.of("a", "b", "c", "d/x");

    /** Printed once the files a and b and the directory d are durable. */
    static final String READY = "ready ";

    private final String script;
    private final String expected;

    public DiskProgram(String... arguments) {
        script = arguments[0];
        expected = arguments[1];
    }

    @Override
    public String call() throws Exception {
        Files.createDirectory(Path.of("d"));
        List<Thread> threads = new ArrayList<>();
        for (String operations : script.split(" \\| ", -1)) {
            RandomAccessFile a = new RandomAccessFile("a", "rw");
            RandomAccessFile b = new RandomAccessFile("b", "rw");
            threads.add(new Thread(() -> {
                for (String operation : operations.split(" ", -1)) {
                    String[] words = operation.split(":", -1);
                    perform(words, words[1].equals("a") ? a : b);
                }
            }));
        }
        syncNames(".");
        System.out.print(READY);
        threads.forEach(Thread::start);
        return "";
    }

    public void recover(String printed) throws IOException {
        if (printed.startsWith(READY)) {
            String state = printed.substring(READY.length()) + ";";
            for (String name : NAMES) {
                if (Files.exists(Path.of(name))) {
                    state += " " + name + "=" + runs(Files.readString(Path.of(name), ISO_8859_1));
                }
            }
            if (!expected.contains("\n" + state + "\n")) {
                throw new AssertionError("the oracle does not have " + state);
            }
        }
    }

    /** Such as {@code 3p.2_.} for three letters p and two zeros. */
    static String runs(String bytes) {
        return Pattern.compile("(.)\\1*+")
                .matcher(bytes.replace('\0', '_'))
                .replaceAll(run -> run.group().length() + "$1.");
    }

    private static void perform(String[] words, RandomAccessFile file) {
        try {
            switch (words[0]) {
                case "write" -> {
                    int from = Integer.parseInt(words[2]);
                    file.seek(from);
                    file.writeBytes(words[4].repeat(Integer.parseInt(words[3]) - from));
                }
                case "length" -> file.setLength(Integer.parseInt(words[2]));
                case "sync" -> file.getFD().sync();
                case "print" -> System.out.print(words[1]);
                case "create" -> Files.createFile(Path.of(words[1]));
                case "delete" -> Files.delete(Path.of(words[1]));
                case "rename" -> Files.move(Path.of(words[1]), Path.of(words[2]), StandardCopyOption.ATOMIC_MOVE);
                case "sync-names" -> syncNames(words[1]);
                default -> throw new IllegalArgumentException(words[0]);
            }
        } catch (FileSystemException ignored) {
            // The name is taken or missing, and the oracle changes nothing either.
        } catch (IOException e) {
            throw new AssertionError(e);
        }
    }

    private static void syncNames(String directory) throws IOException {
        try (FileChannel names = FileChannel.open(Path.of(directory))) {
            names.force(true);
        }
    }
}
