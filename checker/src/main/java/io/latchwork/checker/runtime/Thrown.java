package io.latchwork.checker.runtime;

import io.latchwork.checker.program.Names;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;

/** An exception as a report shows it. Asking an exception can run checked code, so the thread that it ended does so. */
public record Thrown(String description, List<StackTraceElement> stack) {
    private static final int MAX_CAUSES = 20;

    /** The exception, and then each of its causes. */
    static List<Thrown> withCauses(Throwable thrown) {
        List<Thrown> chain = new ArrayList<>();
        Set<Throwable> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        for (Throwable next = thrown; next != null && seen.size() <= MAX_CAUSES && seen.add(next); ) {
            chain.add(new Thrown(Names.original(String.valueOf(next.toString())), List.of(next.getStackTrace())));
            next = next.getCause();
        }
        return chain;
    }
}
