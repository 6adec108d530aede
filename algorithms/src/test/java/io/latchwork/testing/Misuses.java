package io.latchwork.testing;

import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.invoke.MethodType;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Checks that a refused call changes nothing, by a {@link Picture} from before and after it. So a hidden counter is seen to
 * move at once, and not when it has moved often enough to do harm. The sweeps find a class's methods by reflection, and so
 * cover a new one too.
 */
public final class Misuses {
    private final List<Object> roots = new ArrayList<>();
    private final Set<String> ignored = new HashSet<>();
    private final List<Object> samples =
            new ArrayList<>(List.of("key", 1L, 1, Duration.ofMillis(1), new byte[2], false));
    private Picture before;

    /** Watches all that these objects lead to. A path stands for the files under it. */
    public Misuses(Object... watched) {
        roots.addAll(List.of(watched));
    }

    /** Adds good arguments for the sweeps. A parameter gets the first one of its type. */
    public Misuses given(Object... arguments) {
        samples.addAll(List.of(arguments));
        return this;
    }

    public Misuses ignoring(String... fields) {
        ignored.addAll(List.of(fields));
        return this;
    }

    /** Each of these calls must throw. */
    public void refuse(Background.Action... calls) throws Exception {
        before = picture();
        for (int index = 0; index < calls.length; index++) {
            Exception thrown = null;
            try {
                calls[index].run();
            } catch (Exception e) {
                thrown = e;
            }
            assertNotNull(thrown, "call " + index + " was not refused");
            assertUnchanged("call " + index, thrown);
        }
    }

    /**
     * Calls each public method with null for each object, with -1 for each number, and with the interrupt flag set if it can
     * be interrupted. Only the -1 may be accepted.
     */
    public void sweepArguments(Object subject, String... methodsLeftOut) throws Exception {
        before = picture();
        for (Method method : methodsOf(subject, methodsLeftOut)) {
            Class<?>[] types = method.getParameterTypes();
            for (int index = 0; index < types.length; index++) {
                if (types[index] == boolean.class) {
                    continue; // it has no bad value
                }
                Object[] arguments = argumentsFor(method);
                arguments[index] = types[index].isPrimitive() ? -1 : null;
                String call = method + " with " + arguments[index] + " as argument " + index;
                Exception thrown = invoke(subject, method, arguments);
                if (thrown != null) {
                    assertUnchanged(call, thrown);
                } else {
                    assertTrue(types[index].isPrimitive(), call + " was not refused");
                    before = picture();
                }
            }
            if (List.of(method.getExceptionTypes()).contains(InterruptedException.class)) {
                Thread.currentThread().interrupt();
                Exception thrown = invoke(subject, method, argumentsFor(method));
                Thread.interrupted(); // it stays set if the call was refused for another reason
                assertNotNull(thrown, method + " ignored an interrupt");
                assertUnchanged(method + " after an interrupt", thrown);
            }
        }
    }

    /** For an object that is closed, ended or busy: whether a method throws or answers, it must change nothing. */
    public void sweepCalls(Object subject, String... methodsLeftOut) throws Exception {
        before = picture();
        for (Method method : methodsOf(subject, methodsLeftOut)) {
            assertUnchanged(method.toString(), invoke(subject, method, argumentsFor(method)));
        }
    }

    private void assertUnchanged(String call, Exception thrown) throws Exception {
        String changes = picture().changesSince(before);
        if (!changes.isEmpty()) {
            throw new AssertionError(call + " changed " + changes, thrown);
        }
    }

    private Picture picture() throws Exception {
        return new Picture(ignored, roots);
    }

    private static List<Method> methodsOf(Object subject, String... leftOut) {
        return Stream.of(subject.getClass().getMethods())
                .filter(method -> method.getDeclaringClass().getName().startsWith("io.latchwork."))
                .filter(method -> !Modifier.isStatic(method.getModifiers()))
                .filter(method -> !List.of(leftOut).contains(method.getName()))
                .sorted(Comparator.comparing(Method::toString))
                .toList();
    }

    private Object[] argumentsFor(Method method) {
        return MethodType.methodType(void.class, method.getParameterTypes()).wrap().parameterList().stream()
                .map(type -> samples.stream()
                        .filter(type::isInstance)
                        .findFirst()
                        .orElseThrow(() -> new AssertionError("give the test a " + type + " for " + method)))
                .toArray();
    }

    /** Returns what the call threw, or null. */
    private static Exception invoke(Object subject, Method method, Object[] arguments) throws IllegalAccessException {
        try {
            method.setAccessible(true);
            method.invoke(subject, arguments);
            return null;
        } catch (InvocationTargetException e) {
            if (e.getCause() instanceof Exception thrown) {
                return thrown;
            }
            throw new AssertionError(method + " threw an error", e.getCause());
        }
    }
}
