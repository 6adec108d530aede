package io.latchwork.cli.run;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A test in an empty checkout that has a space in its path, and in which no scratch folder may be left. */
public abstract class InScratch {
    protected final PrintWriter quiet = new PrintWriter(Writer.nullWriter());
    protected Path checkout;
    protected Scratch scratch;

    @BeforeEach
    void openScratch(@TempDir Path folder) throws IOException {
        checkout = folder.toRealPath().resolve("a checkout");
        scratch = new Scratch(checkout);
    }

    @AfterEach
    void nothingIsLeftBehind() throws IOException {
        scratch.close();
        try (Stream<Path> files = Files.list(checkout.resolve("target"))) {
            assertEquals(List.of(), files.filter(Files::isDirectory).toList());
        }
    }

    protected Path write(String name, String text) throws IOException {
        Path file = checkout.resolve(name);
        Files.createDirectories(file.getParent());
        return Files.writeString(file, text);
    }

    protected String git(String... arguments) throws IOException, InterruptedException {
        return new Git(checkout, scratch).run(arguments);
    }
}
