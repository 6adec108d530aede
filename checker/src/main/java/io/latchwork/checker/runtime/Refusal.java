package io.latchwork.checker.runtime;

import io.latchwork.checker.program.Names;
import io.latchwork.checker.program.Program;
import java.net.URL;
import java.util.List;
import java.util.regex.Pattern;

/** Says which call the checker cannot follow, how the scenario came to it, and what to do. */
final class Refusal {
    private static final Pattern ON_FILES =
            Pattern.compile(".*java\\.(io\\.(File|RandomAccessFile)|nio\\.(file|channels)\\.).*");

    private Refusal() {}

    static String of(String what, Program program) {
        List<StackWalker.StackFrame> stack = Trace.callers();
        String place = Trace.sourceOf(stack);
        String usersPlace = Trace.sourceOf(stack.stream()
                .filter(frame -> !isInJar(frame.getClassName(), program))
                .toList());
        return "unsupported: " + Names.original(what) + ", at " + place
                + (usersPlace.isEmpty() || usersPlace.equals(place) ? "" : ", called from " + usersPlace)
                + (ON_FILES.matcher(what).matches()
                        ? "; use files only on the simulated disk of --crashes or --io-faults"
                        : "; leave that call out of the scenario, or give the code a fake in its place");
    }

    private static boolean isInJar(String className, Program program) {
        URL file = program.loader().getResource(className.replace('.', '/') + ".class");
        return file == null || file.getProtocol().equals("jar");
    }
}
