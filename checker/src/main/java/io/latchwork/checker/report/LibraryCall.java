package io.latchwork.checker.report;

import io.latchwork.checker.program.Names;
import io.latchwork.checker.runtime.Trace;
import java.lang.StackWalker.StackFrame;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The call by which the user's code entered the library in which a step was taken.
 *
 * @param method such as {@code HashMap.put}
 * @param source the user's file and line, or nothing if a library's own thread or a method reference made the call
 * @param path the user's frames, which tell one call on that line from another
 */
record LibraryCall(String method, String source, List<String> path) {
    private static final String ATOMICS = "java.util.concurrent.atomic.Atomic";

    /** Null for a step of the user's own code, which includes a call of an atomic variable. */
    static @Nullable LibraryCall of(List<StackFrame> stack, Viewpoint viewpoint) {
        int caller = 0;
        while (caller < stack.size() && !viewpoint.isOwn(stack.get(caller).getClassName())) {
            caller++;
        }
        if (caller == 0 || isAtomic(stack.get(caller - 1).getClassName())) {
            return null;
        }
        StackFrame entry = stack.get(caller - 1);
        String type = Names.simple(entry.getClassName());
        List<StackFrame> callers = stack.subList(caller, stack.size());
        return new LibraryCall(
                entry.getMethodName().equals("<init>") ? "new " + type : type + "." + entry.getMethodName(),
                Trace.sourceOf(callers),
                callers.stream()
                        .map(frame -> frame.getMethodName() + "@" + frame.getByteCodeIndex())
                        .toList());
    }

    static boolean isAtomic(String className) {
        return Names.original(className).startsWith(ATOMICS);
    }
}
