package io.latchwork.checker.jdk.files;

import io.latchwork.checker.jdk.Replaces;
import java.time.Instant;
import java.util.Optional;

/** The scenario's process, as code that marks its files asks for it. It is the same in every run, and the only one. */
public final class ThisProcess {
    private static final long PID = 4242;
    private static final ProcessHandle.Info INFO = ProcessHandle.current().info();

    private ThisProcess() {}

    /** Only a token: every call on it is replaced here, or refused. */
    @Replaces("java.lang.ProcessHandle.current")
    public static ProcessHandle current() {
        return ProcessHandle.current();
    }

    @Replaces("java.lang.ProcessHandle.pid")
    public static long pid(ProcessHandle process) {
        return PID;
    }

    @Replaces("java.lang.ProcessHandle.of")
    public static Optional<ProcessHandle> of(long pid) {
        return pid == PID ? Optional.of(current()) : Optional.empty();
    }

    @Replaces("java.lang.ProcessHandle.isAlive")
    public static boolean isAlive(ProcessHandle process) {
        return true;
    }

    @Replaces("java.lang.ProcessHandle.info")
    public static ProcessHandle.Info info(ProcessHandle process) {
        return INFO;
    }

    @Replaces("java.lang.ProcessHandle$Info.startInstant")
    public static Optional<Instant> start(ProcessHandle.Info info) {
        return Optional.of(DiskAttributes.TIME.toInstant());
    }
}
