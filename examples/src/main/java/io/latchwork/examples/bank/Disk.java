package io.latchwork.examples.bank;

import io.latchwork.groupclog.CommitLog;
import io.latchwork.groupcommit.LogFile;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** Where a bank keeps its log and its commit log: a directory, or a simulated device. */
public interface Disk {
    CommitLog openStatuses() throws IOException;

    InputStream readLog() throws IOException;

    LogFile resumeLog(long end) throws IOException;

    static Disk at(Path directory) {
        Path log = directory.resolve("log");
        return new Disk() {
            @Override
            public CommitLog openStatuses() throws IOException {
                return CommitLog.open(directory.resolve("pg_xact"));
            }

            @Override
            public InputStream readLog() throws IOException {
                return Files.exists(log)
                        ? new BufferedInputStream(Files.newInputStream(log))
                        : InputStream.nullInputStream();
            }

            @Override
            public LogFile resumeLog(long end) throws IOException {
                return Files.exists(log) ? LogFile.resume(log, end) : LogFile.create(log);
            }
        };
    }
}
