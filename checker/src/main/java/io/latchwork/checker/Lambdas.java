package io.latchwork.checker;

import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.lang.invoke.MethodHandleInfo;
import java.lang.invoke.MethodType;
import java.lang.invoke.SerializedLambda;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the method behind a lambda and the values that it captured, so that each execution can call it anew. */
final class Lambdas {
    private static final String WHY = ", which would outlast an execution. ";

    private Lambdas() {}

    /**
     * {@code method} is that of the scenario's interface, for an object that is no lambda.
     *
     * @throws IllegalArgumentException if it captures what an execution cannot have a copy of
     */
    static Plan plan(Serializable scenario, String method) {
        ClassLoader source =
                Objects.requireNonNullElse(scenario.getClass().getClassLoader(), ClassLoader.getSystemClassLoader());
        if (!(serialForm(scenario) instanceof SerializedLambda lambda)) {
            return onNewInstance(source, scenario, method);
        }
        String owner = lambda.getImplClass().replace('/', '.');
        String name = lambda.getImplMethodName();
        if (lambda.getImplMethodKind() == MethodHandleInfo.REF_newInvokeSpecial) {
            throw new IllegalArgumentException("a scenario cannot be a reference to a constructor");
        }
        boolean isStatic = lambda.getImplMethodKind() == MethodHandleInfo.REF_invokeStatic;
        Plan plan = isStatic ? planOf(source, owner, name) : onNewInstance(source, lambda.getCapturedArg(0), name);
        if (name.startsWith("lambda$")) { // a subclass may have a lambda of the same name
            plan.calls.set(plan.calls.size() - 1, owner + "#" + name);
        }
        MethodType signature = MethodType.fromMethodDescriptorString(lambda.getImplMethodSignature(), source);
        List<String> arguments = new ArrayList<>();
        for (int i = 0; i < signature.parameterCount(); i++) {
            arguments.add(text(signature.parameterType(i), lambda.getCapturedArg(isStatic ? i : i + 1)));
        }
        plan.arguments = List.copyOf(arguments);
        return plan;
    }

    private static Plan onNewInstance(ClassLoader source, Object instance, String method) {
        Class<?> type = instance.getClass();
        Stream.<Class<?>>iterate(type, next -> next != null, Class::getSuperclass)
                .flatMap(next -> Stream.of(next.getDeclaredFields()))
                .filter(field -> !Modifier.isStatic(field.getModifiers()))
                .findFirst()
                .ifPresent(field -> {
                    throw new IllegalArgumentException(
                            "the scenario captures a " + type.getName() + " with the field " + field.getName() + WHY
                                    + "Use only static methods and what the lambda makes, or @ModelCheck");
                });
        Plan plan = planOf(source, type.getName(), method);
        plan.calls.add(0, MethodScenario.call(type, MethodScenario.CONSTRUCTOR));
        return plan;
    }

    /** A lambda's method is called like {@code lambda$offers$1f2e$1}, after the one that it stands in. */
    private static Plan planOf(ClassLoader source, String type, String method) {
        Plan plan = new Plan(source, type + "#" + method.replaceFirst("^(?:lambda\\$)?([^$]+).*", "$1"));
        plan.calls.add(type + "#" + method);
        return plan;
    }

    private static String text(Class<?> type, @Nullable Object value) {
        if (value == null) {
            throw new IllegalArgumentException("the scenario captures a null " + type.getTypeName());
        }
        if (type.isEnum()) {
            return ((Enum<?>) value).name();
        }
        if (type == String.class
                || MethodType.methodType(type).unwrap().returnType().isPrimitive()) {
            return value.toString();
        }
        throw new IllegalArgumentException("the scenario captures a " + type.getTypeName() + WHY
                + "Make it inside the lambda, which may capture only strings, primitives and enums");
    }

    /** What serialization would write for it. Asking a stream needs no access to the lambda's module. */
    private static @Nullable Object serialForm(Serializable scenario) {
        List<Object> forms = new ArrayList<>();
        try (ObjectOutputStream out = new ObjectOutputStream(OutputStream.nullOutputStream()) {
            {
                enableReplaceObject(true);
            }

            @Override
            protected @Nullable Object replaceObject(Object form) {
                forms.add(form);
                return null;
            }
        }) {
            out.writeObject(scenario);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return forms.get(0);
    }
}
