package io.latchwork.spin;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import io.latchwork.kit.IncompleteCheck;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds Spin on the PATH, or else unpacks Debian's package into a build folder, which needs no root. */
final class SpinLocator {
    private static final String HOW_TO_INSTALL =
            "Spin is missing: install it with 'apt-get install spin' or 'brew install spin', and put it on the PATH";

    private SpinLocator() {}

    static Path locate(String searchPath, Path buildFolder) {
        // Other programs are called spin too.
        Optional<Path> installed = Tool.find(searchPath, "spin").filter(SpinLocator::isSpin);
        if (installed.isPresent()) {
            return installed.get();
        }
        // Jobs run side by side, and one must not use what another is still unpacking.
        try (FileChannel turn =
                FileChannel.open(Files.createDirectories(buildFolder).resolve("lock"), CREATE, WRITE)) {
            turn.lock();
            return unpacked(searchPath, buildFolder);
        } catch (IOException e) {
            throw new IncompleteCheck(HOW_TO_INSTALL + "\nCannot write in " + buildFolder + ": " + e, e);
        }
    }

    private static Path unpacked(String searchPath, Path buildFolder) {
        Path unpacked = buildFolder.resolve("unpacked/usr/bin/spin");
        if (Files.isExecutable(unpacked) && isSpin(unpacked)) {
            return unpacked;
        }
        Optional<Path> apt = Tool.find(searchPath, "apt-get");
        Optional<Path> dpkg = Tool.find(searchPath, "dpkg-deb");
        if (apt.isEmpty() || dpkg.isEmpty()) {
            throw new IncompleteCheck(HOW_TO_INSTALL, null);
        }
        try {
            fetch(apt.get(), dpkg.get(), buildFolder);
        } catch (IOException | IncompleteCheck e) {
            throw new IncompleteCheck(HOW_TO_INSTALL + "\nFetching Debian's package failed: " + e.getMessage(), e);
        }
        return unpacked;
    }

    private static boolean isSpin(Path program) {
        return Tool.output(Path.of("."), List.of(program.toString(), "-V")).startsWith("Spin Version");
    }

    private static void fetch(Path apt, Path dpkg, Path buildFolder) throws IOException {
        Path lists = buildFolder.resolve("lists");
        Files.createDirectories(lists.resolve("partial"));
        for (List<String> action : List.of(List.of("update"), List.of("download", "spin"))) {
            List<String> command = new ArrayList<>(List.of(
                    apt.toString(),
                    "-q",
                    "-oDir::State::Lists=" + lists,
                    "-oDir::Cache=" + Files.createDirectories(buildFolder.resolve("cache"))));
            command.addAll(action);
            Tool.run(buildFolder, command);
        }
        try (Stream<Path> files = Files.list(buildFolder)) {
            Path archive = files.filter(file -> file.toString().endsWith(".deb"))
                    .findFirst()
                    .orElseThrow(() -> new IOException("no package was downloaded"));
            Tool.run(buildFolder, List.of(dpkg.toString(), "-x", archive.toString(), "unpacked"));
        }
    }
}
