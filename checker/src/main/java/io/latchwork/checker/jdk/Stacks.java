package io.latchwork.checker.jdk;

import io.latchwork.checker.program.Names;
import io.latchwork.checker.runtime.Trace;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Arrays;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Stack traces without the frames of the checker and of reflection, which differ from one execution to the next. */
public final class Stacks {
    private static final Pattern OURS = Pattern.compile(
            "io\\.latchwork\\.checker\\..*|jdk\\.internal\\.reflect\\..*|java\\.lang\\.reflect\\.(Method|Constructor)");

    private Stacks() {}

    public static StackTraceElement @Nullable [] withoutOurs(StackTraceElement @Nullable [] frames) {
        return frames == null
                ? null
                : Arrays.stream(frames)
                        .filter(frame -> Trace.LOADER_NAME.equals(frame.getClassLoaderName())
                                || !OURS.matcher(frame.getClassName()).matches())
                        .toArray(StackTraceElement[]::new);
    }

    /** What {@code printStackTrace} prints. */
    public static String text(Throwable thrown) {
        RealObjects.unlock(RealObjects.lockAndUse(thrown, "", false));
        StringWriter text = new StringWriter();
        thrown.printStackTrace(new PrintWriter(text));
        return Names.original(text.toString()
                .replaceAll("(?m)^\\s+(at (\\S*/)?(" + OURS + ")\\.\\S+\\(.*|\\.\\.\\. \\d+ more)\\R", ""));
    }
}
