package io.latchwork.checker.rewrite;

import io.latchwork.checker.jdk.Buffers;
import io.latchwork.checker.jdk.Clocks;
import io.latchwork.checker.jdk.HandleCalls;
import io.latchwork.checker.jdk.InternalCalls;
import io.latchwork.checker.jdk.LoaderCalls;
import io.latchwork.checker.jdk.MethodHandleCalls;
import io.latchwork.checker.jdk.NaturalOrder;
import io.latchwork.checker.jdk.ObjectCalls;
import io.latchwork.checker.jdk.ReflectiveCalls;
import io.latchwork.checker.jdk.Replaces;
import io.latchwork.checker.jdk.Seeds;
import io.latchwork.checker.jdk.SystemCalls;
import io.latchwork.checker.jdk.SystemProperties;
import io.latchwork.checker.jdk.Texts;
import io.latchwork.checker.jdk.UnsafeCalls;
import io.latchwork.checker.jdk.files.FileCalls;
import io.latchwork.checker.jdk.files.ThisProcess;
import io.latchwork.checker.substitute.CheckedCalls;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.MethodInsnNode;

/** Looks up the models in the package {@code jdk}. */
final class Replacements {
    private static final Map<String, List<Method>> BY_NAME = index(
            FileCalls.class,
            ThisProcess.class,
            ObjectCalls.class,
            SystemCalls.class,
            HandleCalls.class,
            InternalCalls.class,
            Texts.class,
            NaturalOrder.class,
            UnsafeCalls.class,
            ReflectiveCalls.class,
            MethodHandleCalls.class,
            LoaderCalls.class,
            SystemProperties.class,
            Seeds.class,
            Clocks.class,
            Buffers.class,
            CheckedCalls.class);

    private Replacements() {}

    static @Nullable Method find(String declarer, MethodInsnNode call) {
        List<Type> arguments = new ArrayList<>(List.of(Type.getArgumentTypes(call.desc)));
        if (call.getOpcode() != Opcodes.INVOKESTATIC) {
            arguments.add(0, Type.getObjectType(declarer));
        }
        return BY_NAME.getOrDefault(declarer.replace('/', '.') + "." + call.name, List.of()).stream()
                .filter(method -> accepts(Type.getArgumentTypes(method), arguments))
                .findFirst()
                .orElse(null);
    }

    static boolean standInHas(String standIn, String name, String descriptor) {
        try {
            Class<?> type = Class.forName(standIn.replace('/', '.'), false, Replacements.class.getClassLoader());
            if (name.equals("<init>")) {
                return Arrays.stream(type.getConstructors())
                        .anyMatch(constructor ->
                                Type.getConstructorDescriptor(constructor).equals(descriptor));
            }
            return Arrays.stream(type.getDeclaredMethods()).anyMatch(method -> matches(method, name, descriptor))
                    || Arrays.stream(type.getMethods()).anyMatch(method -> matches(method, name, descriptor));
        } catch (ClassNotFoundException e) {
            throw new IllegalStateException("no stand-in " + standIn, e);
        }
    }

    private static boolean matches(Method method, String name, String descriptor) {
        return method.getName().equals(name) && Type.getMethodDescriptor(method).equals(descriptor);
    }

    private static boolean accepts(Type[] parameters, List<Type> arguments) {
        boolean fits = parameters.length == arguments.size();
        for (int i = 0; fits && i < parameters.length; i++) {
            Type argument = arguments.get(i);
            fits = parameters[i].equals(argument) || (parameters[i].equals(Code.OBJECT) && Code.isReference(argument));
        }
        return fits;
    }

    private static Map<String, List<Method>> index(Class<?>... holders) {
        Map<String, List<Method>> byName = new HashMap<>();
        for (Class<?> holder : holders) {
            for (Method method : holder.getMethods()) {
                Replaces replaces = method.getAnnotation(Replaces.class);
                for (String name : replaces == null ? new String[0] : replaces.value()) {
                    byName.computeIfAbsent(name, key -> new ArrayList<>()).add(method);
                }
            }
        }
        return byName;
    }
}
