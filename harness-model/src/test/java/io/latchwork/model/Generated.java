package io.latchwork.model;

import io.latchwork.checker.Linearizability;
import io.latchwork.specs.Caller;
import io.latchwork.specs.NotGenerated;
import io.latchwork.specs.OneThread;
import io.latchwork.specs.Values;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Parameter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** Reads a class of operations, and tells the checker how to generate scenarios of them. */
final class Generated {
    private static final int[] USUAL_VALUES = {1, 2};

    private Generated() {}

    static Linearizability declare(Linearizability subject, Class<?> operations) {
        List<Method> methods = Stream.of(operations.getDeclaredMethods())
                .filter(method -> Modifier.isPublic(method.getModifiers()) && !Modifier.isStatic(method.getModifiers()))
                .filter(method -> !method.isAnnotationPresent(NotGenerated.class))
                .toList();
        methods.forEach(method -> declare(subject, method));
        String[] oneThread = methods.stream()
                .filter(method -> method.isAnnotationPresent(OneThread.class))
                .map(Method::getName)
                .toArray(String[]::new);
        return oneThread.length == 0 ? subject : subject.oneThread(oneThread);
    }

    private static void declare(Linearizability subject, Method method) {
        subject.operations(method.getName());
        List<List<Integer>> values = new ArrayList<>();
        for (Parameter parameter : method.getParameters()) {
            Values given = parameter.getAnnotation(Values.class);
            if (parameter.isAnnotationPresent(Caller.class)) {
                subject.threadNumber(method.getName());
            } else {
                values.add(Arrays.stream(given == null ? USUAL_VALUES : given.value())
                        .boxed()
                        .toList());
            }
        }
        if (!values.isEmpty()) {
            subject.values(method.getName(), values.toArray(List<?>[]::new));
        }
    }
}
