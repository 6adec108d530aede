package io.latchwork.protocol;

import io.latchwork.protocol.Expression.Bound;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;

/** What a protocol has declared. */
final class Names {
    /** A {@code def} or a {@code proc}. Its body is read again wherever it is used. */
    record Definition(boolean isProcedure, List<Bound> parameters, Tokens body) {}

    final Map<String, Type> types = new HashMap<>(Map.of("bool", Type.BOOL, "int", Type.INT, "thread", Type.THREAD));
    final Map<String, Expression> constants = new HashMap<>(Map.of(
            "true", Expression.TRUE, "false", Expression.FALSE, "nobody", new Expression.Literal(Type.THREAD, 0)));
    final Map<String, Variable> variables = new HashMap<>();
    final Map<String, Definition> definitions = new HashMap<>();
    private final AtomicInteger numbers = new AtomicInteger();

    boolean isTaken(String name) {
        return types.containsKey(name)
                || constants.containsKey(name)
                || variables.containsKey(name)
                || definitions.containsKey(name)
                || name.matches("me|t\\d+|all|some|count|if|then|else|not|and|or|implies|in|fits|let|check|reset");
    }

    int newNumber() {
        return numbers.incrementAndGet();
    }
}
