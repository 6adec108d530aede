package io.latchwork.checker.linearizable;

import java.lang.reflect.Method;
import java.util.List;
import java.util.stream.Collectors;

/**
 * An operation with its arguments.
 *
 * @param specified the method of the specification that stands for {@code method}
 * @param thread the only thread that can make this call, since its number is the first argument, or {@link #ANY_THREAD}
 */
record Call(Method method, Method specified, List<Argument> arguments, int thread, boolean mayBlock) {
    static final int ANY_THREAD = -1;

    String name() {
        return method.getName();
    }

    @Override
    public String toString() {
        return arguments.stream().map(Argument::toString).collect(Collectors.joining(", ", name() + "(", ")"));
    }
}
