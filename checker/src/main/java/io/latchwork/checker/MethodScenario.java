package io.latchwork.checker;

import io.latchwork.checker.program.Names;
import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A scenario that has no class of its own, as a list of calls such as {@code QueueTest#new}, {@code QueueTest#setUp}
 * and {@code QueueTest#offers}. The last call gets the scenario's arguments, and gives its outcome.
 */
final class MethodScenario {
    static final String CONSTRUCTOR = "new";

    private record Call(Class<?> type, Executable code) {}

    private final List<Call> calls = new ArrayList<>();
    private final List<String> arguments;

    /** Throws {@link IllegalArgumentException} if something that it calls is missing. */
    MethodScenario(Plan plan, ClassLoader loader) {
        arguments = plan.arguments;
        for (String call : plan.calls) {
            int parameters = calls.size() == plan.calls.size() - 1 ? arguments.size() : 0;
            try {
                calls.add(find(call, parameters, loader));
            } catch (ClassNotFoundException | LinkageError e) {
                throw new IllegalArgumentException("cannot load the class of " + call + ": " + e, e);
            }
        }
    }

    static String call(Class<?> type, String method) {
        return type.getName() + "#" + method;
    }

    static boolean constructs(String call) {
        return call.endsWith("#" + CONSTRUCTOR);
    }

    /** Makes the calls, in an execution. */
    @Nullable
    Object run() throws Throwable {
        Map<Class<?>, Object> instances = new HashMap<>();
        Object newest = null;
        Object returned = null;
        try {
            for (Call call : calls) {
                if (call.code instanceof Constructor<?> constructor) {
                    newest = isInner(call.type) ? constructor.newInstance(newest) : constructor.newInstance();
                    instances.put(call.type, newest);
                } else {
                    returned = ((Method) call.code)
                            .invoke(instances.getOrDefault(call.type, newest), argumentsOf(call.code));
                }
            }
        } catch (InvocationTargetException e) {
            throw e.getTargetException();
        }
        return returned;
    }

    private Object[] argumentsOf(Executable code) throws ReflectiveOperationException {
        Class<?>[] types = code.getParameterTypes();
        Object[] values = new Object[types.length];
        for (int i = 0; i < types.length; i++) {
            values[i] = parse(
                    arguments.get(i), MethodType.methodType(types[i]).wrap().returnType());
        }
        return values;
    }

    private static Object parse(String text, Class<?> type) throws ReflectiveOperationException {
        if (type == String.class) {
            return text;
        }
        if (type == Character.class) {
            return text.charAt(0);
        }
        Method valueOf = type.getMethod("valueOf", String.class);
        valueOf.setAccessible(true);
        return valueOf.invoke(null, text);
    }

    private static Call find(String call, int parameters, ClassLoader loader) throws ClassNotFoundException {
        String name = call.substring(call.indexOf('#') + 1);
        Class<?> type = Class.forName(call.replaceFirst("#.*", ""), false, loader);
        if (type.getClassLoader() != loader) {
            throw new IllegalArgumentException(call + " is not a scenario: it is part of the JDK");
        }
        boolean constructs = constructs(call);
        int count = constructs ? (isInner(type) ? 1 : 0) : parameters;
        Stream<? extends Executable> candidates = constructs
                ? Stream.of(type.getDeclaredConstructors())
                : methodsOf(type).filter(method -> method.getName().equals(name));
        Executable code = candidates
                .filter(candidate -> candidate.getParameterCount() == count)
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(Names.simple(type.getName()) + " has no "
                        + (constructs ? "constructor" : "method " + name) + " that takes "
                        + (parameters == 0 ? "no arguments" : Plan.count(parameters, "argument"))
                        + ", so an execution cannot call it"));
        code.setAccessible(true);
        return new Call(type, code);
    }

    /** Those of the class, then of its superclasses, then of its interfaces. */
    private static Stream<Method> methodsOf(Class<?> type) {
        Stream<Method> declared = Stream.<Class<?>>iterate(type, next -> next != null, Class::getSuperclass)
                .flatMap(next -> Stream.of(next.getDeclaredMethods()));
        return Stream.concat(declared, Stream.of(type.getMethods()));
    }

    private static boolean isInner(Class<?> type) {
        return type.isMemberClass() && !Modifier.isStatic(type.getModifiers());
    }
}
