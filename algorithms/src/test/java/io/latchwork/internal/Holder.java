package io.latchwork.internal;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Path;

/** Another process that has a file or a directory open. It is a shell, which starts far sooner than a JVM. */
final class Holder implements AutoCloseable {
    private static final String SCRIPT = "exec 3<\"$0\"; echo; read order; exec 3<&-; echo; read order";

    private final Process process;

    Holder(Path path) throws IOException {
        process = new ProcessBuilder("sh", "-c", SCRIPT, path.toString()).start();
        assertEquals('\n', process.getInputStream().read());
    }

    ProcessHandle handle() {
        return process.toHandle();
    }

    /** Closes the file, and lives on. */
    void letGo() throws IOException {
        process.getOutputStream().write('\n');
        process.getOutputStream().flush();
        assertEquals('\n', process.getInputStream().read());
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
